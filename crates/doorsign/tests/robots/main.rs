//! The robots.txt engine, through its public calls.

mod agents;
mod dialects;
mod limits;
mod naive;
mod records;
mod reference;
