//! Whether a person could see some of an element's text. Use this only after layout.

use super::globals::value_at;
use js_sys::JSON;
use std::iter::successors;
use std::ops::Range;
use wasm_bindgen::prelude::*;
use web_sys::{DomRect, Element, ShadowRoot, Text, Window};

/// Text for screen readers alone is clipped to a box of one pixel.
const SMALLEST_VISIBLE_PX: f64 = 2.0;
/// `NodeFilter.SHOW_TEXT`.
const TEXT_NODES: u32 = 4;

#[wasm_bindgen]
extern "C" {
    /// An element, with a method that web-sys lacks.
    type Checkable;

    /// Safari has it only from 17.4.
    #[wasm_bindgen(method, catch, js_name = checkVisibility)]
    fn check_visibility(this: &Checkable, options: &JsValue) -> Result<bool, JsValue>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Hidden,
    Offscreen,
    InView,
}

/// Part of a text node.
pub struct Slice {
    node: Text,
    in_node: Range<usize>,
    /// Where it lies in the text of the whole element.
    pub in_whole: Range<usize>,
}

/// The text nodes that hold `part` of an element's text, which is `length` long. They are sought from the end.
pub fn slices(element: &Element, part: Range<usize>, length: usize) -> Vec<Slice> {
    let document = element.owner_document().unwrap_throw();
    let walker = document.create_tree_walker_with_what_to_show(element, TEXT_NODES).unwrap_throw();
    let mut nodes = successors(walker.last_child().ok().flatten(), |_| walker.previous_node().ok().flatten());
    let (mut slices, mut node_end) = (Vec::new(), length);
    while let Some(node) = nodes.next().map(JsCast::unchecked_into::<Text>).filter(|_| node_end > part.start)
    {
        let node_start = node_end.saturating_sub(node.length() as usize);
        let in_whole = node_start.max(part.start)..node_end.min(part.end);
        if !in_whole.is_empty() {
            slices.push(Slice {
                node,
                in_node: in_whole.start - node_start..in_whole.end - node_start,
                in_whole,
            });
        }
        node_end = node_start;
    }
    slices.reverse();
    slices
}

fn parent_of(element: &Element) -> Option<Element> {
    element.parent_element().or_else(|| Some(element.parent_node()?.dyn_ref::<ShadowRoot>()?.host()))
}

fn style(window: &Window, element: &Element, property: &str) -> String {
    let style = window.get_computed_style(element).ok().flatten();
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}

/// What the user sees of the page, which a phone's keyboard or a pinch makes smaller.
fn viewport(window: &Window) -> Option<DomRect> {
    let [left, top, width, height] = ["offsetLeft", "offsetTop", "width", "height"]
        .map(|name| value_at(window, &["visualViewport", name])?.as_f64());
    DomRect::new_with_x_and_y_and_width_and_height(left?, top?, width?, height?).ok()
}

/// Whether an element's text has no colour, or lies behind a filter that lets nothing through.
fn is_transparent(window: &Window, element: &Element) -> bool {
    let around = || successors(Some(element.clone()), parent_of);
    let fill = style(window, element, "-webkit-text-fill-color");
    let has_no_fill = fill.starts_with("rgba") && fill.ends_with(", 0)") || fill.ends_with("/ 0)");
    has_no_fill && !around().any(|outer| style(window, &outer, "background-clip") == "text")
        || around().any(|outer| style(window, &outer, "filter").contains("opacity(0)"))
}

/// The part of the viewport in which an element's content can show.
pub struct View<'a> {
    window: &'a Window,
    clips: Vec<DomRect>,
}

impl<'a> View<'a> {
    pub fn of(window: &'a Window, element: &Element) -> Self {
        // A fixed box escapes its ancestors, and the overflow of the body belongs to the viewport.
        let container =
            |inner: &Element| parent_of(inner).filter(|_| style(window, inner, "position") != "fixed");
        let containers =
            successors(Some(element.clone()), container).take_while(|outer| outer.local_name() != "body");
        let clippers = containers.filter(|outer| {
            let has_box = !matches!(&*style(window, outer, "display"), "contents" | "inline");
            has_box && style(window, outer, "overflow") != "visible"
        });
        Self {
            window,
            clips: clippers
                .map(|clipper| clipper.get_bounding_client_rect())
                .chain(viewport(window))
                .collect(),
        }
    }

    pub fn visibility_of(&self, slice: &Slice) -> Visibility {
        let is_tiny = |clip: &DomRect| clip.width().min(clip.height()) < SMALLEST_VISIBLE_PX;
        let Some(text) = self.box_of(slice).filter(|_| !self.clips.iter().any(is_tiny)) else {
            return Visibility::Hidden;
        };
        let innermost = |edge: fn(&DomRect) -> f64, pick: fn(f64, f64) -> f64| {
            self.clips.iter().map(edge).fold(edge(&text), pick)
        };
        let is_in_view = innermost(|rect| rect.left(), f64::max) <= innermost(|rect| rect.right(), f64::min)
            && innermost(|rect| rect.top(), f64::max) < innermost(|rect| rect.bottom(), f64::min);
        if is_in_view { Visibility::InView } else { Visibility::Offscreen }
    }

    /// `None` for text that is not drawn.
    fn box_of(&self, Slice { node, in_node, .. }: &Slice) -> Option<DomRect> {
        let mut parents = successors(node.parent_element(), parent_of);
        let parent = parents.find(|parent| style(self.window, parent, "display") != "contents")?;
        // The options' first names, which every browser that has the method knows.
        let options = JSON::parse(r#"{ "checkOpacity": true, "checkVisibilityCSS": true }"#).ok()?;
        let is_drawn = parent.unchecked_ref::<Checkable>().check_visibility(&options).unwrap_or(true);
        let range =
            web_sys::Range::new().ok().filter(|_| is_drawn && !is_transparent(self.window, &parent))?;
        range.set_start(node, in_node.start as u32).and(range.set_end(node, in_node.end as u32)).ok()?;
        Some(range.get_bounding_client_rect()).filter(|text| text.height() > 0.0)
    }
}
