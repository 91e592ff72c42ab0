use crate::index::Index;
use crate::query::Passage;
pub(crate) fn is_readable(_index: &Index, _passage: &Passage) -> bool {
    true
}
