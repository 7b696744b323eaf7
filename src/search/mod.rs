//! Finds tools by keywords or by name.
