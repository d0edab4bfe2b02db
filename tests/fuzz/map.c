#include "fuzz.h"

#include "games/adaptio/grid.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    AUTO_FREE char *text = as_text(bytes, size);
    forage_error error;
    Board map = {.side = MIN_SIDE};
    bool is_map = read_map(text, &map, &error);
    if (!is_map) require_one_line(&error);
    AUTO_FREE double *rates = NULL;
    if (!read_rates(text, map.side, &rates, &error)) require_one_line(&error);
    /* A map is a growth file too, with the same numbers. */
    require(!is_map || rates);
    for (int i = 0; rates && i < map.side * map.side; i++)
        require(is_map ? rates[i] == map.cells[i] : rates[i] >= 0);
    free(map.cells);
    return 0;
}
