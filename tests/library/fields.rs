//! Filters on the fields of CSV and JSON, against the `csv` and `serde_json` crates.

use std::io::{self, Read};

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};
use xlat::{
    DataErrorKind, Error, Filter,
    fields::{Fields, Format},
    map::{Map, Table},
    text::{Invalid, Step, Text, Unmappable},
};

use crate::{
    harness::{check, damaged, joined, large, run, seeded},
    oracle::{
        Fault, Outcome,
        fields::{all_changed, change_members, changed_between_quotes, changed_rows, rows, values},
    },
};

fn table(pairs: &[(&str, &str)]) -> Table {
    let mut table = Table::new();
    pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
    table
}

fn named(format: Format, names: &[&str]) -> Fields {
    names.iter().fold(Fields::new(format), |fields, &name| fields.field(name))
}

fn step_on(step: Step, fields: Fields) -> Filter {
    Text::new().step(step).fields(fields).compile().unwrap()
}

const COMMANDS: usize = 11;

/// The filter on a plain text, or on `fields`. Between them, these need each of the separators of a
/// batch, make separators, and leave none.
fn command(number: usize, fields: Option<Fields>) -> Filter {
    let steps = |steps: &[Step]| steps.iter().copied().fold(Text::new(), Text::step);
    let text = match number {
        0 => steps(&[Step::Lower]),
        1 => steps(&[Step::Nfkc, Step::Quotes]),
        2 => steps(&[Step::Mojibake, Step::Controls]),
        3 => steps(&[Step::Entities]),
        4 => {
            Text::new().table(table(&[("\x1F", "\\"), ("\x1E", ""), ("\r", "\"")])).step(Step::Nfd)
        }
        5 => Text::new().table(table(&[("\r", "b"), ("\nb", "")])).step(Step::AnsiCodes),
        6 => steps(&[Step::Nfd, Step::Unaccent, Step::Nfc, Step::Upper]),
        _ => {
            let pairs = [("Bé", "x,y"), ("b b", ""), ("b", "\x1F\n"), ("Σ", "\""), ("7", "")];
            let pairs = if number == 10 { &pairs[..2] } else { &pairs[..] };
            let map = Map::new(table(pairs)).words(number > 7).keep_case(number > 8);
            return fields.into_iter().fold(map, Map::fields).compile().unwrap();
        }
    };
    fields.into_iter().fold(text, Text::fields).compile().unwrap()
}

/// The output, which must be the same on every back end and at every split.
#[track_caller]
fn output_of(filter: &Filter, input: &[u8]) -> Outcome {
    let (output, message) = run(filter, input);
    let outcome = Outcome { output, fault: message.map(|_| Fault::Somewhere) };
    check(filter, input, &outcome);
    outcome
}

#[track_caller]
fn gives(filter: &Filter, input: &str, output: &str) {
    check(filter, input.as_bytes(), &Outcome::ok(output.into()));
}

/// The message must start with `start`, which has the place.
#[track_caller]
fn fails(filter: &Filter, input: &str, start: &str) {
    output_of(filter, input.as_bytes());
    let message = filter.apply_str(input).unwrap_err().to_string();
    assert!(message.starts_with(start), "{input:?} gave {message}");
}

const CSV_PIECES: &[&[u8]] = &[
    b",",
    b",",
    b",\"",
    b"\",",
    b"\"",
    b"\"\"",
    b"\n",
    b"\r\n",
    b"\r",
    b"b",
    b"B",
    b" ",
    b"\x1F",
    b"&#10;",
    b"\x1B[",
    b"twenty bytes of text",
    "é".as_bytes(),
    "Σ".as_bytes(),
    "，".as_bytes(),
    "“".as_bytes(),
    "Ã©".as_bytes(),
    "\u{301}".as_bytes(),
];

fn check_csv(number: usize, column: Option<usize>, input: &[u8]) {
    let fields = Fields::new(Format::Csv).delimiter(',').unwrap();
    let fields = column.iter().fold(fields, |fields, index| fields.field((index + 1).to_string()));
    let outcome = output_of(&command(number, Some(fields)), input);
    let plain = command(number, None);
    let expected = changed_rows(input, b',', column, &|field| plain.apply(field).unwrap());
    if outcome.fault.is_some() {
        let is_unclosed = rows(&[input, b"\nend"].concat(), b',').last().unwrap() != &[b"end"];
        let is_missing = rows(input, b',').iter().all(|row| row.len() <= column.unwrap());
        return assert!(column.is_some() && (is_unclosed || is_missing), "{:?}", input.as_bstr());
    }
    assert!(rows(&outcome.output, b',') == expected, "{:?}", outcome.output.as_bstr());
    assert!(expected != rows(input, b',') || outcome.output == input);
}

const STRING_PIECES: &[&[u8]] = &[
    b"b",
    b"B",
    b" ",
    b"\\n",
    b"\\r",
    b"\\\"",
    b"\\\\",
    b"\\/",
    b"/",
    b"\\u0062",
    b"\\u001f",
    b"\\u00e9",
    b"\\u00C9",
    b"\\u00c3\\u00a9",
    b"\\u201c",
    b"\\ud83d\\ude00",
    b"&#10;",
    b"{:,",
    "\u{301}".as_bytes(),
    b"twenty bytes of text",
    "é".as_bytes(),
    "Σ".as_bytes(),
    "“".as_bytes(),
    "＼".as_bytes(),
];

/// Records with one blank or none between their tokens.
fn json() -> impl Strategy<Value = Vec<u8>> {
    let string = joined(STRING_PIECES, 6).prop_map(|inside| [b"\"", &inside[..], b"\""].concat());
    let token = select(&["true", "null", "-1.5e3", "0"][..]).prop_map(Vec::from);
    let value = prop_oneof![3 => string, 1 => token].prop_recursive(3, 12, 3, |inner| {
        let names = prop::sample::subsequence(&["\"m\": ", "\"\\u0063\":", "\"Σ\\n\" :"], 0..=3);
        let items = prop::collection::vec(inner, 3);
        (names, items, any::<bool>()).prop_map(|(names, items, is_object)| {
            let name = |name: &'static str| if is_object { name.as_bytes() } else { b" " };
            let parts = names.into_iter().zip(items).map(|(it, item)| [name(it), &item].concat());
            let [open, close] = if is_object { *b"{}" } else { *b"[]" };
            [vec![open], bstr::join(",", parts), vec![close]].concat()
        })
    });
    prop::collection::vec(value, 1..4).prop_map(|records| bstr::join("\n", records))
}

fn check_json(number: usize, input: &[u8]) {
    let plain = command(number, None);
    let change = |text: &[u8]| plain.apply(text).unwrap();
    let records = values(input).unwrap();
    // Upper case changes the `e` of a number, but not its value.
    let is_spelled_as_before = |output: &[u8]| output.replace("1.5E3", "1.5e3") == input;
    let output = output_of(&command(number, Some(Fields::new(Format::Json))), input).output;
    if let Some(expected) =
        records.iter().map(|it| all_changed(it, &change)).collect::<Option<Vec<_>>>()
    {
        assert!(values(&output).unwrap() == expected, "{:?}", output.as_bstr());
        assert!(expected != records || is_spelled_as_before(&output));
    }
    for path in [&["m"][..], &["m", "c"]] {
        let fields = Fields::new(Format::Json).field(path.join("."));
        let outcome = output_of(&command(number, Some(fields)), input);
        let mut expected = records.clone();
        let found = expected.iter_mut().map(|record| change_members(record, path, &change));
        let is_found = found.filter(|&is_found| is_found).count() > 0;
        let has_records = input.find_not_byteset("[], \n").is_some();
        assert_eq!(outcome.fault.is_some(), has_records && !is_found);
        assert!(values(&outcome.output).unwrap() == expected, "{:?}", outcome.output.as_bstr());
        assert!(expected != records || is_spelled_as_before(&outcome.output));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn csv_says_what_the_filter_makes_of_each_field(
        number in 0..COMMANDS,
        column in prop::option::of(0..3_usize),
        input in joined(CSV_PIECES, 40),
    ) {
        check_csv(number, column, &input);
    }

    #[test]
    fn json_says_what_the_filter_makes_of_each_string(number in 0..COMMANDS, input in json()) {
        check_json(number, &input);
    }

    #[test]
    fn with_a_named_member_json_is_refused_as_serde_refuses_it(
        input in damaged(json(), &[b"\"", b"\\", b",", b"}", b"]", b"[", b":", b"\t", b"x", b"/", b"."]),
    ) {
        prop_assume!(input.is_utf8() && !input.contains_str("ud83d"));
        let input = [&b"{\"m\":1}"[..], &input].concat();
        let outcome = output_of(&step_on(Step::Nfc, named(Format::Json, &["m"])), &input);
        prop_assert_eq!(outcome.fault.is_some(), values(&input).is_err());
    }

    #[test]
    fn faulty_json_is_changed_between_its_quotes(key in select(&["b\nb", "b b"][..]),
        input in joined(&[b"\"", b"\"", b"\n", b"\r", b"a", b"b", b" ", b"a long stretch"], 60),
    ) {
        let map = Map::new(table(&[("a", "bb"), (key, "a"), ("ab", "")]));
        let plain = map.clone().compile().unwrap();
        let expected = changed_between_quotes(&input, &|text| plain.apply(text).unwrap());
        check(&map.fields(Fields::new(Format::Json)).compile().unwrap(), &input, &Outcome::ok(expected));
    }
}

#[test]
fn large_inputs_go_in_many_batches() {
    let long = "Bé ".repeat(20_000);
    for number in 0..COMMANDS {
        let csv = [large(CSV_PIECES, number as u64), format!("\"\n,\"{long}\",b").into()].concat();
        check_csv(number, None, &csv);
        let mut rng = fastrand::Rng::with_seed(number as u64);
        let mut json = format!("{{\"m\": {{\"c\": \"{long}\"}}}}\n").into_bytes();
        for _ in 0..2000 {
            let pieces = (0..rng.usize(..8)).map(|_| rng.choice(STRING_PIECES).unwrap());
            json.extend(
                [&b"{\"m\": [\""[..], &bstr::concat(pieces), b"\", 1], \"b\": \"b\"}\n"].concat(),
            );
        }
        check_json(number, &json);
    }
}

/// The pieces are those that a step judges by their neighbours.
#[test]
fn no_step_looks_past_the_end_of_a_field() {
    let pieces = [
        "1", "½", "³", "a", "Σ", "'", "\u{301}", "\u{1100}", "\u{1161}", "Ã", "©", "â€", "Â", " ",
        "\x1B", "]0;", "\x07", "[m", "&#", "65", "&lt", ";", "＂",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = |_| String::from_iter((0..rng.usize(..4)).map(|_| rng.choice(pieces).unwrap()));
    let texts = Vec::from_iter((0..5000).map(&mut text));
    let (csv, json) = (texts.join(","), serde_json::to_string(&texts).unwrap());
    for &step in Step::ALL {
        let plain = Text::new().step(step).compile().unwrap();
        let expected = Vec::from_iter(texts.iter().map(|text| plain.apply_str(text).unwrap()));
        let output = step_on(step, Fields::new(Format::Csv)).apply_str(&csv).unwrap();
        let fields = rows(output.as_bytes(), b',').concat();
        assert!(fields.iter().eq(expected.iter().map(String::as_bytes)), "{step:?}");
        let output = step_on(step, Fields::new(Format::Json)).apply_str(&json).unwrap();
        assert!(serde_json::from_str::<Vec<String>>(&output).unwrap() == expected, "{step:?}");
    }
}

#[test]
fn a_field_of_csv_keeps_its_quoting_unless_it_gets_syntax() {
    let ascii = step_on(Step::Ascii, Fields::new(Format::Csv));
    gives(&ascii, "é,\"é\",\"\",\r\n", "e,\"e\",\"\",\r\n");
    gives(&ascii, "5\" é,“é”,é，é,\"“\"", "5\" e,\"\"\"e\"\"\",\"e,e\",\"\"\"\"");
    gives(&ascii, r#"1,"é \"é\", é""#, r#"1,"e \"e\", e""#);
    gives(&ascii, "1,\"é\"é，\n2,\"é\né", "1,\"ee,\"\n2,\"e\ne");
}

#[test]
fn the_delimiter_and_the_header_are_found() {
    let cases: [(&[&str], &str, &str); 11] = [
        (&["b"], "a;b\nx,y;z\n", "a;b\nx,y;Z\n"),
        (&["2"], "1,5;a\n2,5;b\n", "1,5;A\n2,5;B\n"),
        (&["2"], "a,b\tc\n", "a,b\tC\n"),
        (&["2"], "\"a;b\nc;d\"|e\nf|g", "\"a;b\nc;d\"|E\nf|G"),
        (&["b"], "sep=:\r\na,1:b\r\nx,1:y", "sep=:\r\na,1:b\r\nx,1:Y"),
        (
            &["Ç b"],
            "A title, long\n\na,\" c\u{327} B\",c\nx,y,z\nx",
            "A title, long\n\na,\" c\u{327} B\",c\nx,Y,z\nx",
        ),
        (&["a"], "a,b,A\nx,y,z", "a,b,A\nX,y,Z"),
        (&["a", "2"], "a,b,c\rx,y,z\r", "a,b,c\rX,Y,z\r"),
        (&["a"], "a\nx\n\ny", "a\nX\n\nY"),
        (&["a"], "\n", "\n"),
        (&["3"], "a,b\na,b\na,b,c", "a,b\na,b\na,b,C"),
    ];
    for (names, input, output) in cases {
        gives(&step_on(Step::Upper, named(Format::Csv, names)), input, output);
    }
    let on_bytes = |format, name| Map::new(table(&[("a", "b")])).fields(named(format, &[name]));
    gives(
        &on_bytes(Format::Csv, "a").compile().unwrap(),
        "\u{FEFF}\"a\",c\na,a",
        "\u{FEFF}\"a\",c\nb,a",
    );
    gives(
        &on_bytes(Format::Json, "a").compile().unwrap(),
        "\u{FEFF}{\"a\":\"a\"}",
        "\u{FEFF}{\"a\":\"b\"}",
    );
}

#[test]
fn faults_of_csv_have_their_places() {
    let upper = |name| step_on(Step::Upper, named(Format::Csv, &[name]));
    fails(
        &upper("c"),
        "Title\na,b\n1,2\n",
        "1:1: there is no field 'c'; none of the first ten rows has it, and with a comma between fields, the header has 'a', 'b'",
    );
    fails(&upper("3"), "a;b\n", "2:1: there is no field '3'; no row has that many");
    fails(&upper("99999999999"), "a;b\n", "2:1: there is no field '99999999999'");
    fails(&upper("1"), "a,b\nc,\"d\ne,f\n", "2:3: this quote is never closed");
    let tabs = Map::new(table(&[("x", "\t"), ("y", "\r")])).fields(Fields::new(Format::Tsv));
    let tabs = tabs.compile().unwrap();
    fails(&tabs, "a\tb\n\"c\tdx\te\n", "2:4: this field would get a tab");
    fails(&tabs, "y", "1:1: this field would get a line end");
}

#[test]
fn a_fault_of_the_filter_has_its_place_in_the_input() {
    let words = |format| Map::new(table(&[("caf", "x")])).words(true).fields(Fields::new(format));
    let cases: [(_, &[u8], _); 3] = [
        (Format::Csv, b"caf,b\n\"c\n caf\xE9\",d\n", 10),
        (Format::Json, b"[\"caf\",\n\"a caf\xE9\"]", 11),
        (Format::Json, b"[\"caf\", caf,\n caf\xE9 \"\"]", 14),
    ];
    for (format, input, offset) in cases {
        let filter = words(format).compile().unwrap();
        let output = run(&filter, input).0;
        check(&filter, input, &Outcome { output, fault: Some(Fault::At(offset)) });
    }
    let latin1 = Text::new().step(Step::Upper).encode_to("latin1".parse().unwrap());
    fails(
        &latin1.fields(Fields::new(Format::Json)).compile().unwrap(),
        "[\"a\",\n \"b\", €]",
        "2:7: ",
    );
}

#[test]
fn a_changed_string_keeps_its_style() {
    let upper = step_on(Step::Upper, Fields::new(Format::Json));
    gives(&upper, r#"["a\/\u003c\u000A", "a/<\n"]"#, r#"["A\/\u003c\u000A", "A/<\n"]"#);
    gives(
        &upper,
        r#"["\u00e9\u20AC\ud801\udc28", "é\u20ac\u00e9"]"#,
        r#"["\u00c9\u20AC\ud801\udc00", "É\u20acÉ"]"#,
    );
    gives(&upper, r#"["a\ud83db\qc\u12", "\u00C9"]"#, r#"["A\ud83dB\QC\U12", "\u00C9"]"#);
    gives(
        &upper,
        "[\"a\tb\", true, false,null// null-ish\n,NaN, 1e3]",
        "[\"A\tB\", true, false,null// NULL-ISH\n,NaN, 1E3]",
    );
    gives(&step_on(Step::Lower, Fields::new(Format::Json)), "[-Infinity, X]", "[-Infinity, x]");
    let both = Text::new().table(table(&[("true", "false")])).step(Step::Upper);
    gives(
        &both.fields(Fields::new(Format::Json)).compile().unwrap(),
        "[true,\"true\"]",
        "[false,\"FALSE\"]",
    );
}

#[test]
fn escapes_are_decoded_once_and_lone_surrogates_go_only_on_request() {
    let input = r#"{"a": "\u00e9\\u00e9\u0022\ud83d", "b": "\u00e9"}"#;
    for (names, other) in [(&[][..], "é"), (&["a"], r"\u00e9")] {
        let filter = step_on(Step::UnicodeEscapes, named(Format::Json, names));
        gives(&filter, input, &format!(r#"{{"a": "é\\u00e9\u0022\ud83d", "b": "{other}"}}"#));
    }
    for (invalid, left) in
        [(Invalid::Drop, ""), (Invalid::Replace, r"\ufffd"), (Invalid::Keep, r"\ud83d")]
    {
        let filter = Text::new().invalid(invalid).fields(Fields::new(Format::Json));
        gives(&filter.compile().unwrap(), input, &input.replace(r"\ud83d", left));
    }
}

#[test]
fn what_stands_for_an_unmappable_character_is_quoted_in_any_field() {
    let ascii = |fields| {
        let text = Text::new().encode_to("ascii".parse().unwrap()).unmappable(Unmappable::Ascii);
        text.step(Step::Upper).step(Step::Crlf).fields(fields).compile().unwrap()
    };
    gives(&ascii(named(Format::Csv, &["1"])), "é,“a”\n", "E,\"\"\"a\"\"\"\r\n");
    gives(
        &ascii(named(Format::Json, &["a"])),
        r#"{"a":"é","b":"“\u201d"}"#,
        r#"{"a":"E","b":"\"\u201d"}"#,
    );
}

#[test]
fn members_are_found_by_their_paths() {
    let upper = |names| step_on(Step::Upper, named(Format::Json, names));
    gives(
        &upper(&["a.b"]),
        r#"{"a.b":"x","a":[[{"b":"y"}]],"b":"z"}"#,
        r#"{"a.b":"X","a":[[{"b":"Y"}]],"b":"z"}"#,
    );
    gives(
        &upper(&["a", "a.b"]),
        r#"{"a":{"b":"x","c":["y",NaN]}}"#,
        r#"{"a":{"b":"X","c":["Y",NaN]}}"#,
    );
    gives(&upper(&["a"]), " [ ]\n", " [ ]\n");
    let numbers = Map::new(table(&[("1", "2"), ("3", "x\"")])).words(true);
    for names in [&[][..], &["a"]] {
        let filter = numbers.clone().fields(named(Format::Json, names)).compile().unwrap();
        gives(&filter, r#"{"a":[1,-1.3,13]}"#, r#"{"a":[2,"-2.x\"",13]}"#);
    }
}

#[test]
fn faults_of_json_have_their_places() {
    let filter = step_on(Step::Upper, named(Format::Json, &["a"]));
    let cases = [
        ("{\"a\":1}\n{\"a\":\"b\n", "2:8: this is not JSON: the line ends inside a string"),
        ("{\"a\":\"b", "1:8: this is not JSON: the input ends inside a string"),
        ("{\"a\":[1,]}", "1:9: this is not JSON: found ']', expected a value"),
        ("{\"a\":1\n{\"a\":2}", "2:1: this is not JSON: found '{', expected ',' or '}'"),
        ("{a:1}", "1:2: this is not JSON: found 'a', expected a name in double quotes or '}'"),
        ("{\"a\":01}", "1:6: this is not JSON: found '01', expected a value"),
        ("{\"b\":\"C:\\x\"}", "1:9: this is not JSON: '\\x' is no escape"),
        ("{\"a\":[", "1:7: this is not JSON: found the end of the input, expected a value or ']'"),
        (
            "{\"b\":{\"a\":1},\"c\":2}",
            "1:20: there is no field 'a'; the records have 'b', 'c', 'b.a'",
        ),
    ];
    for (input, start) in cases {
        fails(&filter, input, start);
    }
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    gives(&filter, &nested(1000), &nested(1000));
    fails(&filter, &nested(1001), "1:1001: the arrays and objects are nested more than 1000 deep");
}

#[test]
fn a_field_may_have_64_mib() {
    const MAX: u64 = 64 << 20;
    for (format, before, after) in
        [(Format::Csv, "a\n\"", "\"\n"), (Format::Tsv, "a\n", "\n"), (Format::Json, "[\n\"", "\"]")]
    {
        let filter = step_on(Step::Quotes, Fields::new(format));
        let input =
            |len| before.as_bytes().chain(io::repeat(b'x').take(len)).chain(after.as_bytes());
        filter.copy(input(MAX), io::sink()).unwrap();
        let Err(Error::Data(fault)) = filter.copy(input(u64::MAX), io::sink()) else { panic!() };
        assert_eq!((fault.kind(), fault.line(), fault.column()), (DataErrorKind::Limit, 2, 1));
    }
}

#[test]
fn matches_are_counted_in_what_the_fields_say() {
    let counts = |fields, input: &str| {
        let map = Map::new(table(&[("b", ""), ("b,b", ""), ("7", "")])).words(true);
        let mut counter = map.fields(fields).counter().unwrap();
        counter.add(input.as_bytes()).unwrap();
        Vec::from_iter(counter.counts().map(|(count, key, _)| format!("{count} {}", key.as_bstr())))
    };
    assert_eq!(
        counts(named(Format::Csv, &["b"]), "b,c\nb,b\n\"b,b\",b\n\"a \"b,7"),
        ["2 b", "1 b,b"]
    );
    assert_eq!(
        counts(Fields::new(Format::Json), r#"{"b": ["\nb", 7, "\u0062"]} b"#),
        ["4 b", "1 7"]
    );
}

#[test]
fn a_format_is_known_by_its_name_or_its_start() {
    let cases = [
        ("a.NDJSON.gz", "", Some(Format::Json)),
        ("a.csv.zst", "a,b", Some(Format::Csv)),
        ("a.csv", "\u{FEFF} [ {\n\"a", Some(Format::Json)),
        ("a.tsv", "a\tb", None),
        ("csv", "[[\"a", None),
        ("a.gz", "{a}", None),
    ];
    for (name, start, format) in cases {
        assert_eq!(Format::detect(Some(name.as_ref()), start.as_bytes()), format, "{name}");
    }
}
