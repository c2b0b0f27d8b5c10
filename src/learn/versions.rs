//! Reduces snapshots and patches to what is new in them.

use crate::screen::letters::{
    CONVINCING, after_letters, common_prefix, common_suffix, contains, is_letter, last, letters, offset_after,
};

/// The bytes that two texts begin with, in whole characters.
pub fn shared_start(old: &str, new: &str) -> usize {
    (0..=common_prefix(old.as_bytes(), new.as_bytes())).rfind(|&at| old.is_char_boundary(at)).unwrap_or(0)
}

/// What `new` adds, if it is `old` with every word in place. A footer may follow both, and marks may have changed.
pub fn addition<'a>(old: &str, new: &'a str) -> Option<&'a str> {
    let start = shared_start(old, new);
    let (gone, added) = (&old[start..], &new[start..]);
    let before_footer = added.strip_suffix(gone).filter(|_| gone.is_empty() || start >= CONVINCING);
    let added = before_footer.or((!gone.contains(is_letter)).then_some(added))?;
    (!old[..start].trim_ascii().is_empty()).then_some(added)
}

/// What `new` adds, if it is `old` with some of it rewritten, as when a server renders Markdown that has closed.
pub fn revision<'a>(old: &str, new: &'a str) -> Option<&'a str> {
    let (old_letters, new_letters) = (letters(old), letters(new));
    let ending = last(&old_letters, CONVINCING);
    if !contains(&new_letters, ending) {
        let beyond = || (old.len()..).find_map(|start| new.get(start.min(new.len())..));
        return beyond().filter(|_| shared_start(old, new) * 2 >= old.len());
    }
    // Words may come twice, and the old text ended at the place that most of it leads up to.
    let ends = (ending.len()..=new_letters.len()).rev().filter(|&end| new_letters[..end].ends_with(ending));
    let end = ends.max_by_key(|&end| common_suffix(&old_letters, &new_letters[..end]))?;
    let added = &new[offset_after(new, end)..];
    Some(&added[shared_start(after_letters(old), added)..])
}

/// The text that patches build, where each says at which character it goes. The first may go after text that came
/// in another way.
#[derive(Default)]
pub struct Patched {
    start: usize,
    text: String,
}

impl Patched {
    pub fn apply(&mut self, offset: usize, patch: &str) -> &str {
        let mut places = self.text.char_indices().map(|(at, _)| at).chain([self.text.len()]);
        let kept = offset.checked_sub(self.start).and_then(|count| places.nth(count));
        if kept.is_none() {
            self.start = offset;
        }
        self.text.truncate(kept.unwrap_or(0));
        self.text.push_str(patch);
        &self.text
    }
}
