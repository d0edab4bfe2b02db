/* Runs a fuzz target on the files that are named, in a build without libFuzzer. */
#include "fuzz.h"

#include "base/files.h"

#include <stdio.h>

int main(int argc, char **argv) {
    require(argc > 1);
    for (int i = 1; i < argc; i++) {
        size_t size = (size_t)file_bytes(argv[i]);
        AUTO_FREE uint8_t *bytes = allocate(size, 1);
        FILE *file = fopen(argv[i], "rb");
        require(file && fread(bytes, 1, size, file) == size);
        fclose(file);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return 0;
}
