//! The generator as a shared library. It has no items.
//!
//! Each edit of a type links `xtask` anew, and copying the generator into it is a third of the
//! time until the files are written. A program that says `use kindsmith_dylib as _;` leaves the
//! generator in this library instead. Such a program runs only through Cargo, which tells it where
//! the library is.

use kindsmith_generate as _;
