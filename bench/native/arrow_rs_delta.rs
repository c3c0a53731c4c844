//! The DELTA_BINARY_PACKED coder of arrow-rs, called from C. `value_size` is 4 or 8.

use std::cell::RefCell;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use bytes::Bytes;
use parquet::data_type::{DataType, Int32Type, Int64Type};
use parquet::decoding::{Decoder, DeltaBitPackDecoder};
use parquet::encoding::{DeltaBinaryPackedEncoderOptions, DeltaBitPackEncoder, Encoder};

thread_local! {
    // Made once and reused, as a column reader does from page to page.
    static DECODERS: RefCell<(DeltaBitPackDecoder<Int32Type>, DeltaBitPackDecoder<Int64Type>)> =
        RefCell::default();
}

unsafe fn decode<T: DataType>(decoder: &mut impl Decoder<T>, page: Bytes, out: *mut u8, count: usize) {
    decoder.set_data(page, count).expect("a valid header");
    decoder.get(unsafe { from_raw_parts_mut(out.cast(), count) }).expect("a valid stream");
}

unsafe fn encode<T: DataType>(mut encoder: DeltaBitPackEncoder<T>, values: *const u8, count: usize) -> Bytes {
    encoder.put(unsafe { from_raw_parts(values.cast(), count) }).expect("integers");
    encoder.flush_buffer().expect("a page")
}

/// # Safety
/// `bytes` holds `size` bytes, and `out` has room for `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arrow_rs_delta_decode(
    value_size: usize,
    bytes: *const u8,
    size: usize,
    out: *mut u8,
    count: usize,
) {
    let page = Bytes::from_static(unsafe { from_raw_parts(bytes, size) });
    DECODERS.with_borrow_mut(|(int32, int64)| match value_size {
        4 => unsafe { decode(int32, page, out, count) },
        _ => unsafe { decode(int64, page, out, count) },
    });
}

/// Writes blocks of `block` values in `miniblocks`, and returns the size of the stream.
///
/// # Safety
/// `values` holds `count` values, and `out` has room for the stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arrow_rs_delta_encode(
    value_size: usize,
    values: *const u8,
    count: usize,
    block: usize,
    miniblocks: usize,
    out: *mut u8,
) -> usize {
    let layout = DeltaBinaryPackedEncoderOptions::try_new(block, miniblocks).expect("a valid layout");
    let page = match value_size {
        4 => unsafe { encode::<Int32Type>(DeltaBitPackEncoder::new_with_options(layout), values, count) },
        _ => unsafe { encode::<Int64Type>(DeltaBitPackEncoder::new_with_options(layout), values, count) },
    };
    unsafe { from_raw_parts_mut(out, page.len()) }.copy_from_slice(&page);
    page.len()
}
