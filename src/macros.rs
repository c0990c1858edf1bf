//! Macros that several layers use.

/// Defines an enum together with `ALL`, the list of its variants, so that none can be left out.
macro_rules! listed_enum {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$attribute])*
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Every variant, in order. A later version may have more.
            pub const ALL: &[$name] = &[$($name::$variant),*];
        }
    };
}
