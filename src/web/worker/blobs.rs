//! Reads blobs.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, FileReaderSync, ReadableStreamDefaultReader, ReadableStreamReadResult};

use crate::note::Refusal;
use crate::plan;

/// Heap to reserve beside a plan's own size, before it is read.
const HEADROOM: usize = 32 << 20;
/// A browser hands one stream over in small steps, each with a wait. Several at once fill the waits.
const STREAMS: usize = 4;
/// A smaller plan is quicker to read in one call.
const STREAMED_FROM: usize = 2 << 20;

fn unreadable(_: JsValue) -> Refusal {
    Refusal::new("The browser could not read a file. It may have changed; choose it again.")
}

pub fn bytes(blob: &Blob) -> Result<Vec<u8>, Refusal> {
    plan::check_size(blob.size() as usize)?;
    let buffer = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(blob));
    buffer.map(|buffer| Uint8Array::new(&buffer).to_vec()).map_err(unreadable)
}

pub fn text(blob: &Blob) -> Result<String, Refusal> {
    decode(bytes(blob)?, blob)
}

pub fn head(blob: &Blob) -> String {
    let head = blob.slice_with_i32_and_i32(0, 4096).ok();
    head.and_then(|head| text(&head).ok()).unwrap_or_default()
}

/// [`text`] for a plan, which may be large.
pub async fn plan_text(blob: &Blob) -> Result<String, Refusal> {
    let size = blob.size() as usize;
    plan::check_size(size)?;
    // Growing wasm's memory is slow, and the allocator does it in small steps. Asking for a lot
    // once, and freeing it, leaves room for the whole analysis.
    let _ = std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(size + size / 2 + HEADROOM);
    if size < STREAMED_FROM {
        return text(blob);
    }
    let (whole, step) = (Rc::new(RefCell::new(vec![0; size])), size.div_ceil(STREAMS));
    let parts = (0..size).step_by(step).map(|start| {
        future_to_promise(stream(blob.clone(), start..size.min(start + step), whole.clone()))
    });
    JsFuture::from(Promise::all(&parts.collect::<Array>())).await.map_err(unreadable)?;
    decode(whole.take(), blob)
}

/// Copies a part of the blob to the same place in `whole`.
async fn stream(
    blob: Blob,
    mut part: std::ops::Range<usize>,
    whole: Rc<RefCell<Vec<u8>>>,
) -> Result<JsValue, JsValue> {
    let stream = blob.slice_with_i32_and_i32(part.start as i32, part.end as i32)?.stream();
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    while !part.is_empty() {
        let step: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
        let chunk: Uint8Array = step.get_value().dyn_into()?;
        let place = part.start..part.start + chunk.length() as usize;
        part.start = place.end;
        chunk.copy_to(whole.borrow_mut().get_mut(place).ok_or(JsValue::NULL)?);
    }
    Ok(JsValue::NULL)
}

/// Like [`crate::input::decode`], but what is not plain UTF-8 goes to the browser's decoder, which
/// follows the same standard. The tables of a decoder of our own would be an eighth of the page.
fn decode(bytes: Vec<u8>, blob: &Blob) -> Result<String, Refusal> {
    match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => Ok(text),
        _ => FileReaderSync::new().and_then(|reader| reader.read_as_text(blob)).map_err(unreadable),
    }
}
