# shellcheck shell=bash
# Completes xlat's arguments in bash.

# Sets `verbs`, `options` and `operands` for a command such as "xlat keypad encode".
_xlat_command() {
    case $1 in
    # COMMANDS
    *) verbs='' options='' operands='' ;;
    esac
}

# Sets `values_due` and `values` for an option such as "xlat text --from".
_xlat_option() {
    case $1 in
    # OPTIONS
    *) values_due=0 values='' ;;
    esac
}

_xlat() {
    local current=$2 IFS=$' \t\n'
    local command=xlat verbs options operands values_due=0 values word previous=''
    local words=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    # bash takes --from=utf-8 for three words.
    [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=("=")

    _xlat_command "$command"
    for word in ${words[@]+"${words[@]}"}; do
        if [[ " $verbs " == *" $word "* ]]; then
            command+=" $word"
            _xlat_command "$command"
            continue
        elif [[ $word == = && $previous == --* ]]; then
            values_due=1
        elif ((values_due > 0)); then
            values_due=$((values_due - 1))
        elif [[ $word == -- ]]; then
            options=''
        elif [[ -n $options ]]; then
            _xlat_option "$command $word"
        fi
        # A verb comes first, or not at all.
        verbs=''
        previous=$word
    done

    local wanted=$operands
    if ((values_due > 0)); then
        wanted=$values
    elif [[ $current == -* && -n $options ]]; then
        wanted=$options
    fi

    COMPREPLY=()
    for word in $verbs ${wanted#FILES}; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
    # With no reply, bash completes file names itself, with their quoting and their slashes.
    [[ $wanted == FILES ]] || compopt +o default +o bashdefault 2>/dev/null
    return 0
}

complete -o default -o bashdefault -F _xlat xlat
