//! How a figure is printed.

use std::fmt;

/// Displays with two significant digits, since runs differ by more than the third.
#[derive(Clone, Copy)]
pub struct Figure(pub f64);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scientific = format!("{:.1e}", self.0);
        let (_, exponent) = scientific.split_once('e').expect("the figure is finite");
        let decimals = (1 - exponent.parse::<i32>().unwrap()).max(0) as usize;
        write!(f, "{:.decimals$}", scientific.parse::<f64>().unwrap())
    }
}
