mod fragments;
mod links;
