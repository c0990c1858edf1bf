//! The changes that no table can make, since they depend on a character's neighbours.
//!
//! Each stage finds the few places that concern it by a vector scan, and passes the rest as it is.

mod accents;
mod normalize;
mod quantities;
mod sigma;

pub(crate) use self::{
    accents::LooseAccentsPlan, normalize::NormalizePlan, quantities::QuantityPlan, sigma::SigmaPlan,
};
