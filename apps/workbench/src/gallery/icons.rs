//! Icons of the gallery's own, drawn like the built-in ones.

use viewfinder::prelude::*;

macro_rules! lines {
    ($path:literal) => {
        Icon::svg(concat!(
            "<svg viewBox='0 0 16 16' fill='none' stroke='black' stroke-width='1.4' stroke-linecap='round' ",
            "stroke-linejoin='round'><path d='",
            $path,
            "'/></svg>"
        ))
    };
}

pub const ANCHOR: Icon = lines!("M8 5a1.5 1.5 0 1 1 .01 0V14M5.5 7.2h5M2.5 9.5Q3 14 8 14t5.5-4.5");
pub const BOAT: Icon = lines!("M2 11h12l-2 3H4zM7 11V2l5 6.5H7");
pub const WAVES: Icon = lines!("M2 4.5q2-2 4 0t4 0 4 0M2 8q2-2 4 0t4 0 4 0M2 11.5q2-2 4 0t4 0 4 0");
pub const RING: Icon = Icon::svg(
    "<svg viewBox='0 0 16 16' fill='none' stroke-width='3.4'><circle cx='8' cy='8' r='5.3' stroke='#e5484d'/>\
     <circle cx='8' cy='8' r='5.3' stroke='#f3d9c8' stroke-dasharray='3 5.325' stroke-dashoffset='-2.66'/></svg>",
)
.colored();
