#compdef xlat
# Completes xlat's arguments in zsh.

# Sets `verbs` and `specs` for a command such as "xlat keypad encode".
_xlat_command() {
    case $1 in
    # COMMANDS
    esac
}

_xlat() {
    local command=xlat result=1
    local -a verbs specs
    _xlat_command $command
    # A verb comes first, or not at all.
    while (( CURRENT > 2 )) && [[ -n ${(M)verbs:#"$words[2]":*} ]]; do
        command+=" $words[2]"
        shift words
        (( CURRENT-- ))
        _xlat_command $command
    done
    if (( CURRENT == 2 && $#verbs )); then
        _describe command verbs && result=0
    fi
    _arguments -s -S : $specs && result=0
    return result
}

# As the file _xlat on $fpath, this is run to complete. Otherwise it has been sourced.
if [[ $funcstack[1] == _xlat ]]; then
    _xlat "$@"
else
    compdef _xlat xlat
fi
