//! A typed client and a conversion webhook for any kind that is declared with kindsmith.
