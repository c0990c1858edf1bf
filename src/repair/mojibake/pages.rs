//! The code pages in which UTF-8 may have been read, and the byte of each character in each.

use std::sync::LazyLock;

use crate::{
    encoding::{Encoding, Scheme},
    probe::guess::{Cost, nats},
    unicode::utf8,
};

/// Each page with how much rarer it is as a cause of mojibake than the first, in nats. Windows-1252
/// and 1254 stand for Latin-1 and ISO-8859-9 too, which have C1 controls in place of some signs.
const PAGES: [(Encoding, f32); 10] = [
    (Encoding::WINDOWS_1252, 0.0),
    (Encoding::WINDOWS_1250, 2.0),
    (Encoding::WINDOWS_1251, 1.0),
    (Encoding::MACINTOSH, 2.5),
    (Encoding::CP437, 2.0),
    (Encoding::CP850, 3.0),
    (Encoding::ISO_8859_2, 4.0),
    (Encoding::WINDOWS_1254, 4.0),
    (Encoding::WINDOWS_1253, 4.0),
    (Encoding::WINDOWS_1257, 4.0),
];

pub(super) const NO_BREAK_SPACE: u8 = 0xA0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Page(usize);

impl Page {
    pub(super) const WINDOWS_1252: Page = Page(0);

    pub(super) fn rarity(self) -> Cost {
        nats(PAGES[self.0].1)
    }
}

/// Some of the pages, the commonest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PageSet(u16);

impl PageSet {
    pub(super) const ONLY_1252: PageSet = PageSet(1);
    pub(super) const ALL: PageSet = PageSet((1 << PAGES.len()) - 1);

    pub(super) fn contains(self, page: Page) -> bool {
        self.0 >> page.0 & 1 == 1
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn and(self, other: PageSet) -> PageSet {
        PageSet(self.0 & other.0)
    }

    pub(super) fn or(self, other: PageSet) -> PageSet {
        PageSet(self.0 | other.0)
    }

    pub(super) fn without(self, other: PageSet) -> PageSet {
        PageSet(self.0 & !other.0)
    }

    pub(super) fn remove(&mut self, page: Page) {
        self.0 &= !(1 << page.0);
    }

    fn insert(&mut self, page: Page) {
        self.0 |= 1 << page.0;
    }
}

impl Iterator for PageSet {
    type Item = Page;

    fn next(&mut self) -> Option<Page> {
        let first = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some(Page(first))
    }
}

/// What one character may be in garbled text.
#[derive(Clone, Copy, Default)]
pub(super) struct Roles {
    /// The pages in which it is the first byte of a character of UTF-8.
    pub(super) as_lead: PageSet,
    /// The pages in which it is a later byte, or may have taken the place of one.
    pub(super) as_continuation: PageSet,
    /// The pages in which it has the byte that it has in Windows-1252.
    pub(super) as_in_1252: PageSet,
    /// Its byte in each page, or 0 if it is not one of the page's upper half.
    bytes: [u8; PAGES.len()],
}

impl Roles {
    pub(super) fn byte_in(&self, page: Page) -> u8 {
        self.bytes[page.0]
    }
}

pub(super) struct Pages {
    /// For each code unit of UTF-16, an index of `roles`. Most have the first, which is no role.
    indices: Box<[u16; 1 << 16]>,
    roles: Vec<Roles>,
    /// The continuation bytes that each page has no character for. Many programs lose them.
    unassigned: [Vec<u8>; PAGES.len()],
}

impl Pages {
    pub(super) fn get() -> &'static Pages {
        static SHARED: LazyLock<Pages> = LazyLock::new(Pages::new);
        &SHARED
    }

    fn new() -> Pages {
        let mut pages = Pages {
            indices: bytemuck::zeroed_box(),
            roles: vec![Roles::default()],
            unassigned: Default::default(),
        };
        PageSet::ALL.for_each(|page| pages.add_page(page));
        pages
    }

    fn add_page(&mut self, page: Page) {
        let encoding = PAGES[page.0].0;
        let Scheme::CodePage(code_page) = encoding.scheme() else { unreachable!("it is a page") };
        let characters = code_page.characters();
        let has_iso_twin = [Encoding::WINDOWS_1252, Encoding::WINDOWS_1254].contains(&encoding);
        for byte in 0x80..=0xFF_u8 {
            let character = characters[usize::from(byte)].unwrap_or(byte.into());
            self.add(character, page, byte);
            if has_iso_twin && byte < NO_BREAK_SPACE {
                self.add(byte.into(), page, byte);
            }
            let is_unassigned = characters[usize::from(byte)].is_none_or(char::is_control);
            if is_unassigned && utf8::is_continuation(byte) && encoding != Encoding::ISO_8859_2 {
                self.unassigned[page.0].push(byte);
            }
        }
        let has_space = characters[usize::from(NO_BREAK_SPACE)] == Some('\u{A0}');
        let has_unassigned = !self.unassigned[page.0].is_empty();
        for (stand_in, is_used) in
            [(' ', has_space), ('?', has_unassigned), ('\u{FFFD}', has_unassigned)]
        {
            if is_used {
                self.roles_mut(stand_in).as_continuation.insert(page);
            }
        }
    }

    fn add(&mut self, character: char, page: Page, byte: u8) {
        let roles = self.roles_mut(character);
        roles.bytes[page.0] = byte;
        if roles.byte_in(Page::WINDOWS_1252) == byte {
            roles.as_in_1252.insert(page);
        }
        if utf8::is_lead(byte) {
            roles.as_lead.insert(page);
        } else if utf8::is_continuation(byte) {
            roles.as_continuation.insert(page);
        }
    }

    fn roles_mut(&mut self, character: char) -> &mut Roles {
        let index = &mut self.indices[character as usize];
        if *index == 0 {
            *index = self.roles.len() as u16;
            self.roles.push(Roles::default());
        }
        &mut self.roles[usize::from(*index)]
    }

    #[inline(always)]
    pub(super) fn roles(&self, character: char) -> &Roles {
        &self.roles[self.indices.get(character as usize).map_or(0, |&index| index.into())]
    }

    pub(super) fn unassigned(&self, page: Page) -> &[u8] {
        &self.unassigned[page.0]
    }
}
