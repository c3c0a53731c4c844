#include "arrow_delta.h"

#include <arrow/buffer.h>
#include <arrow/util/config.h>
#include <parquet/encoding.h>

namespace {

constexpr auto delta = parquet::Encoding::DELTA_BINARY_PACKED;

/* Each coder is made once and reused, as a column reader or writer does from page to page. */
template <typename Type> void decode(const uint8_t *bytes, size_t size, void *out, size_t count) {
    static const auto decoder = parquet::MakeTypedDecoder<Type>(delta);
    decoder->SetData(static_cast<int>(count), bytes, static_cast<int>(size));
    decoder->Decode(static_cast<typename Type::c_type *>(out), static_cast<int>(count));
}

template <typename Type> const uint8_t *encode(const void *values, size_t count, size_t *size) {
    static const auto encoder = parquet::MakeTypedEncoder<Type>(delta);
    static std::shared_ptr<arrow::Buffer> page;
    page.reset();
    encoder->Put(static_cast<const typename Type::c_type *>(values), static_cast<int>(count));
    page = encoder->FlushValues();
    *size = page->size();
    return page->data();
}

} // namespace

const char *const arrow_name = "Arrow C++ " ARROW_VERSION_STRING;

void arrow_delta_decode(size_t value_size, const uint8_t *bytes, size_t size, void *out, size_t count) {
    (value_size == 4 ? decode<parquet::Int32Type> : decode<parquet::Int64Type>)(bytes, size, out, count);
}

const uint8_t *arrow_delta_encode(size_t value_size, const void *values, size_t count, size_t *size) {
    return (value_size == 4 ? encode<parquet::Int32Type> : encode<parquet::Int64Type>)(values, count, size);
}
