#include "fuzz.h"

#include "base/input.h"
#include "kernels/isa/dispatch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* The input's size picks the instruction set, so that each gets a share and a replay gets the same. */
    lath_isa_in_use = (lath_isa)(size % LATH_ISA_COUNT);
    while (!lath_isa_supported(lath_isa_in_use)) lath_isa_in_use = (lath_isa_in_use + 1) % LATH_ISA_COUNT;
    fuzz((lath_cursor){data, data + size});
    return 0;
}

uint8_t *exact_copy(lath_bytes bytes) {
    uint8_t *copy = lath_alloc(bytes.size, 1);
    REQUIRE(copy, "out of memory");
    return memcpy(copy, bytes.data, bytes.size);
}

char *text_copy(lath_bytes bytes) {
    char *copy = lath_alloc(bytes.size + 1, 1);
    REQUIRE(copy, "out of memory");
    return memcpy(copy, bytes.data, bytes.size);
}

lath_bytes load_fixture(const char *name) {
    char path[sizeof FIXTURES + 64];
    (void)snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    lath_input *input;
    MUST(lath_input_open(path, NULL, &input, &err));
    uint64_t size = 0;
    lath_input_size(input, &size);
    lath_buffer contents = {0};
    MUST(lath_buffer_reserve(&contents, size, &err));
    MUST(lath_input_read(input, 0, size, contents.data, &contents.size, &err));
    lath_input_close(input);
    return bytes_in(&contents);
}
