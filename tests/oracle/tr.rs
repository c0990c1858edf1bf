/// Stray bytes sort after all characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    Char(char),
    Stray(u8),
}

/// A command line whose sets are spelt out.
#[derive(Clone, Debug)]
pub struct Spec {
    pub set1: Vec<Symbol>,
    pub set2: Option<Vec<Symbol>>,
    pub complement: bool,
    pub delete: bool,
    pub squeeze: bool,
    pub utf8: bool,
}

pub fn symbols(bytes: &[u8], utf8: bool) -> Vec<Symbol> {
    let single = |&b: &u8| if b.is_ascii() { Symbol::Char(b.into()) } else { Symbol::Stray(b) };
    if !utf8 {
        return bytes.iter().map(single).collect();
    }
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|c| c.valid().chars().map(Symbol::Char).chain(c.invalid().iter().map(single)))
        .collect()
}

impl Spec {
    fn in_set1(&self, symbol: Symbol) -> bool {
        self.set1.contains(&symbol) != self.complement
    }

    fn translate(&self, symbol: Symbol, set2: &[Symbol]) -> Symbol {
        let place = if self.complement {
            let last_char = if self.utf8 { char::MAX } else { '\x7F' };
            let all = ('\0'..=last_char).map(Symbol::Char).chain((128..=255).map(Symbol::Stray));
            all.filter(|&other| self.in_set1(other))
                .take(set2.len())
                .position(|other| other == symbol)
        } else {
            self.set1.iter().rposition(|&other| other == symbol)
        };
        *place.and_then(|place| set2.get(place)).unwrap_or(&set2[set2.len() - 1])
    }

    pub fn run(&self, input: &[u8]) -> Vec<u8> {
        let mut text = symbols(input, self.utf8);
        match &self.set2 {
            _ if self.delete => text.retain(|&symbol| !self.in_set1(symbol)),
            Some(set2) => {
                for symbol in text.iter_mut().filter(|symbol| self.in_set1(**symbol)) {
                    *symbol = self.translate(*symbol, set2);
                }
            }
            None => {}
        }
        if self.squeeze {
            text.dedup_by(|a, b| {
                a == b && self.set2.as_ref().map_or(self.in_set1(*a), |s| s.contains(a))
            });
        }
        let mut output = Vec::new();
        for symbol in text {
            match symbol {
                Symbol::Char(c) => output.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                Symbol::Stray(byte) => output.push(byte),
            }
        }
        output
    }

    /// The library's form of this, with every symbol written as an escape.
    pub fn to_tr(&self) -> xlat::tr::Tr {
        use xlat::tr::Tr;
        let write = |set: &Vec<Symbol>| -> String {
            let escapes = set.iter().map(|symbol| match *symbol {
                Symbol::Char(c) if !c.is_ascii() => c.escape_unicode().to_string(),
                Symbol::Char(c) => format!("\\{:03o}", c as u8),
                Symbol::Stray(byte) => format!("\\{byte:03o}"),
            });
            escapes.collect()
        };
        let set1 = write(&self.set1);
        let tr = match (self.set2.as_ref().map(write), self.delete, self.squeeze) {
            (Some(set2), true, true) => Tr::delete_and_squeeze(set1, set2),
            (_, true, _) => Tr::delete(set1),
            (Some(set2), false, true) => Tr::translate_and_squeeze(set1, set2),
            (Some(set2), false, false) => Tr::translate(set1, set2),
            (None, false, _) => Tr::squeeze(set1),
        };
        tr.complement(self.complement).utf8(self.utf8)
    }
}
