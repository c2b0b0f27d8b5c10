//! What a report may say of an address. A query, a password, an id or the page's own path may be a secret.

use crate::scan::find;

const SCRIPT_ENDINGS: [&str; 6] = ["js", "mjs", "cjs", "jsx", "ts", "tsx"];
/// These tell nothing of a page. Without them, a page at `/chat/7` would rename `/api/chat` for that visit alone.
const MODEL_PATH_WORDS: [&str; 6] = ["api", "chat", "completions", "generate", "messages", "responses"];
/// A shorter part of the page's path is in many words by chance.
const SHORTEST_SOUGHT: usize = 6;
const LONGEST_WORD: usize = 20;
/// `getAIReply` has fewer capitals than this, and a random string of letters has more.
const CAPITALS_OF_AN_ID: usize = 4;

pub fn without_query(url: &str) -> &str {
    &url[..url.bytes().position(|byte| byte == b'?' || byte == b'#').unwrap_or(url.len())]
}

/// Where the part after the `count`th slash begins, counting the scheme's two.
fn slash(url: &str, count: usize) -> usize {
    url.bytes().enumerate().filter(|&(_, byte)| byte == b'/').nth(count - 1).map_or(url.len(), |(at, _)| at)
}

pub fn origin(url: &str) -> &str {
    &url[..slash(url, 3)]
}

/// A relative URL, which only a server can ask for, is all path.
fn split_path(url: &str) -> (&str, &str) {
    url.split_at(if find(url.as_bytes(), b"://").is_some() { slash(url, 3) } else { 0 })
}

/// Origin and path. A `data:` URL is content, and has neither.
pub fn public_url(url: &str) -> Option<String> {
    let url = without_query(url);
    let scheme = url.get(..5).unwrap_or_default();
    if url.is_empty() || scheme.eq_ignore_ascii_case("data:") || scheme.eq_ignore_ascii_case("blob:") {
        return None;
    }
    Some(match origin(url).bytes().rposition(|byte| byte == b'@').filter(|&at| at > slash(url, 2)) {
        Some(at) => [&url[..=slash(url, 2)], &url[at + 1..]].concat(),
        None => url.to_owned(),
    })
}

/// Such as `v1` and `v1beta2`.
fn is_version(word: &[u8]) -> bool {
    matches!(
        word,
        [b'v', b'0'..=b'9']
            | [b'v', b'0'..=b'9', b'a', b'l', b'p', b'h', b'a', ..]
            | [b'v', b'0'..=b'9', b'b', b'e', b't', b'a', ..]
    ) && word.len() <= "v1alpha1".len()
}

fn is_word(word: &[u8]) -> bool {
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    word.iter().all(u8::is_ascii_alphabetic)
        && word.len() - capitals <= LONGEST_WORD
        && (capitals < CAPITALS_OF_AN_ID || capitals * 4 < word.len())
}

/// Anything but words and a version, joined as in `invoke-with-response-stream` or `chat.v1.ChatService`.
fn looks_like_id(segment: &[u8]) -> bool {
    !segment.split(|byte| b"-_.".contains(byte)).all(|word| is_word(word) || is_version(word))
}

/// Whether a segment is or holds a segment of a path that the page has had, or of a route after its `#`.
fn is_from_page(segment: &[u8], pages: &[String]) -> bool {
    if is_version(segment) || MODEL_PATH_WORDS.iter().any(|word| word.as_bytes() == segment) {
        return false;
    }
    let paths = pages.iter().map(|page| split_path(page).1.as_bytes());
    paths.flat_map(|path| path.split(|byte| b"/#".contains(byte))).any(|own| {
        !own.is_empty()
            && (own.eq_ignore_ascii_case(segment)
                || own.len() >= SHORTEST_SOUGHT && find(segment, own).is_some())
    })
}

/// Puts `*` for each private segment. A colon ends one too, as in `models/gemini-2.5-pro:streamGenerateContent`.
fn masked(url: &str, is_private: &dyn Fn(&[u8]) -> bool) -> String {
    let (origin, mut rest) = split_path(url);
    let mut public = origin.to_owned();
    while !rest.is_empty() {
        let end = rest.bytes().position(|byte| byte == b'/' || byte == b':').unwrap_or(rest.len());
        let next = rest.len().min(end + 1);
        public.push_str(if is_private(&rest.as_bytes()[..end]) { "*" } else { &rest[..end] });
        public.push_str(&rest[end..next]);
        rest = &rest[next..];
    }
    public
}

/// A socket has another scheme, and may have another port, so only paths are compared.
fn is_page(url: &str, pages: &[String]) -> bool {
    pages.iter().any(|page| split_path(without_query(page)).1 == split_path(url).1)
}

/// A request's route, such as `/threads/*/runs`. A form or a server action posts to the page's own address.
pub fn public_request(url: &str, pages: &[String]) -> Option<String> {
    let url = public_url(url)?;
    if is_page(&url, pages) {
        return Some([split_path(&url).0, "/"].concat());
    }
    Some(masked(&url, &|segment| looks_like_id(segment) || is_from_page(segment, pages)))
}

/// An inline script has the page's address, and a relative one begins with it. Empty where nothing may be said.
/// A hash in a script's name stays, since a source map is found by it.
pub fn public_script(url: &str, pages: &[String]) -> String {
    let url = public_url(url).unwrap_or_default();
    let after_last = |mark: u8| url.bytes().rposition(|byte| byte == mark).map_or(0, |at| at + 1);
    if is_page(&url, pages) || !SCRIPT_ENDINGS.contains(&&url[after_last(b'.')..]) {
        return String::new();
    }
    let (folder, name) = url.split_at(after_last(b'/'));
    let top_folder = &url[..slash(&url, 4)];
    let is_beside_page =
        pages.iter().map(|page| without_query(page)).any(|page| &page[..slash(page, 4)] == top_folder);
    if is_beside_page {
        return name.to_owned();
    }
    masked(folder, &|segment| is_from_page(segment, pages)) + name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_keeps_only_its_route() {
        let pages = ["https://a.example/chat/blue-heron", "https://a.example/share/ann#/notes/diary"]
            .map(String::from);
        for (path, route) in [
            ("/v1/chat/completions?key=1", "/v1/chat/completions"),
            ("/threads/thread_9fK2/runs", "/threads/*/runs"),
            ("/c/3f2b8c1e-77aa-4e0b-9c55-0a1b2c3d4e5f/stream/", "/c/*/stream/"),
            ("/rooms/4/ask", "/rooms/*/ask"),
            ("/s/VStGXRZjdHiBmyT", "/s/*"),
            ("/users/ann@example.com/ask", "/users/*/ask"),
            ("/t/%E6%97%A5%E8%A8%98/日記", "/t/*/*"),
            ("/v1beta/models/gemini-2.5-pro:streamGenerateContent", "/v1beta/models/*:streamGenerateContent"),
            ("/chat.v1.ChatService/getAIReply", "/chat.v1.ChatService/getAIReply"),
            ("/api/chat/blue-heron", "/api/chat/*"),
            ("/api/room-blue-heron.json", "/api/*"),
            ("/api/Ann/diary/planner", "/api/*/*/planner"),
            ("/chat/blue-heron", "/"),
        ] {
            for origin in ["https://a.example", "wss://b.example:8443"] {
                assert_eq!(
                    public_request(&format!("{origin}{path}"), &pages),
                    Some(format!("{origin}{route}"))
                );
            }
        }
        assert_eq!(public_request("/threads/7/runs", &[]).as_deref(), Some("/threads/*/runs"));
    }

    #[test]
    fn a_script_keeps_its_hash_and_loses_the_pages_path() {
        let pages = ["https://a.example/share/blue-heron".to_owned()];
        let script = public_script("https://a.example/assets/blue-heron/app-9f3a.js", &pages);
        assert_eq!(script, "https://a.example/assets/*/app-9f3a.js");
    }
}
