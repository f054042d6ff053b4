//! The methods of [`crate::wire::Request`].

mod app;
mod compare;
mod editor;
mod history;
mod inbox;
mod views;

pub(crate) use views::SELECTION;
