/* Small boards, kept in vectors.
 *
 * Robi's four neighbours have the other colour of the chessboard (see chance.h), and a plane is a
 * vector that holds one patch of every lane's board. Each neighbour has a bit position of its own,
 * so one pass over that colour's planes fetches all four. The slot, which is Robi's halved cell
 * number, says which planes they are in.
 *
 * Eight planes are a page, and four pages a book. A wide vector looks up a mask for each plane. To
 * a narrow one that would cost more than the rest of the round, so it keeps its one page as the
 * terms of a polynomial over GF(2) in the three bits of a plane's number, and Horner's rule picks
 * each bit's plane. */
#ifndef ROBI_LANES_PLANES_H
#define ROBI_LANES_PLANES_H

#include "games/robi/lanes/round.h"

enum { WIDE = LANES == 64 };

/* Turns a page's planes, which lie `pitch` bytes apart, into its terms. */
INLINE void make_terms(uint8_t *planes, size_t pitch) {
    for (size_t bit = 1; bit < PAGE_PLANES; bit *= 2)
        for (size_t i = 0; i < PAGE_PLANES; i++)
            if (i & bit)
                store(planes + i * pitch,
                      load(planes + i * pitch) ^ load(planes + (i - bit) * pitch));
}

/* A bit of a plane's number is inverted half its period on. */
INLINE Bytes plane_bit_of(const RobiLayout *layout, Bytes slot, int bit) {
    const uint8_t *table = layout->plane_bit[bit];
    if (bit == 0) return lookup16(table, slot);
    if (bit == 3) return lookup128(table, slot);
    Bytes bits = bit == 1   ? lookup16(table, slot)
                 : bit == 2 ? lookup32(table, slot)
                            : lookup128(table, slot);
    return inverted_in(top_bits(shift_up(slot, 4 - bit)), bits);
}

/* These two clear the neighbours that are `taken`, if `clears`, and return the others. */
INLINE Bytes visit_terms(const RobiLayout *layout, Bytes *terms, Bytes slot, bool clears,
                         Bytes taken) {
    const Bytes bits[3] = {plane_bit_of(layout, slot, 0), plane_bit_of(layout, slot, 1),
                           plane_bit_of(layout, slot, 2)};
    /* A plane's bit is in each term whose number has all the ones of the plane's. */
    Bytes sums[PAGE_PLANES], flips[PAGE_PLANES];
    UNROLLED_FOR (int i = PAGE_PLANES - 1; i >= 0; i--) {
        const int zero = __builtin_ctz(~(unsigned)i);
        flips[i] = i == PAGE_PLANES - 1 ? taken : flips[i | 1 << zero] & ~bits[zero];
        sums[i] = terms[i];
        if (clears) terms[i] ^= flips[i];
        UNROLLED_FOR (int bit = 0; bit < 3; bit++)
            if (i % (2 << bit) == 0) sums[i] = toggled(sums[i], sums[i + (1 << bit)], bits[bit]);
    }
    return toggled(taken, sums[0], lookup16(layout->neighbours, slot));
}

INLINE Bytes visit_planes(const RobiLayout *layout, Form form, Bytes *planes, Bytes slot,
                          Bytes book, bool clears, Bytes taken) {
    const Bytes odd = plane_bit_of(layout, slot, 3), high = plane_bit_of(layout, slot, 4);
    const Bytes around = lookup16(layout->neighbours, slot & 15);
    const Bytes second = book ^ lookup256(layout->in_other_book, slot);
    Bytes neighbours[PAGE_PLANES], found = taken;
    UNROLLED_FOR (int page = 0; page < MAX_PAGES; page++, planes += PAGE_PLANES) {
        if (page * PAGE_PLANES >= form.planes || (form.board == PAGES && page == BOOK_PAGES)) break;
        Bytes here = form.board == ONE_PAGE ? splat(255)
                                            : (page & 1 ? odd : ~odd) & (page & 2 ? high : ~high);
        if (form.board == TWO_BOOKS) {
            here &= page < BOOK_PAGES ? ~second : second;
            if (page && !any(overlap(ALL_LANES, here, around))) continue;
        }
        Bytes seen[2] = {0}; /* two short chains of dependent operations, not one long one */
        UNROLLED_FOR (int i = 0; i < PAGE_PLANES; i++) {
            if ((form.board == ONE_PAGE || i == 4) && page * PAGE_PLANES + i >= form.planes) break;
            if (!page) neighbours[i] = lookup64(layout->in_plane[i], slot);
            const Bytes plane = planes[i];
            seen[i % 2] =
                i < 2 ? plane & neighbours[i] : toggled(seen[i % 2], plane, neighbours[i]);
            if (clears) planes[i] = toggled(plane, neighbours[i], taken & here);
        }
        found ^= (seen[0] | seen[1]) & here;
    }
    return found;
}

INLINE Bytes visit(const RobiLayout *layout, Form form, Bytes *planes, const Robots *robots,
                   bool clears, Bytes taken) {
    return WIDE ? visit_planes(layout, form, planes, robots->slot,
                               form.board == TWO_BOOKS ? robots->book : splat(0), clears, taken)
                : visit_terms(layout, planes, robots->slot, clears, taken);
}

/* The part of the view for the neighbours in `bits`, which hold that. */
INLINE Bytes view_part(const RobiLayout *layout, RobiCell cell, Bytes bits, Bytes slot) {
    return lookup_folded(layout->part_by_fold[cell], layout->part_by_slot[cell], bits, slot);
}

INLINE Bytes walls_part(const RobiLayout *layout, Form form, int colour, const Robots *robots,
                        Bytes *open_cells) {
    const Bytes slot = robots->slot;
    const uint8_t *views = layout->walls_view[colour];
    if (form.board == TWO_BOOKS)
        return choose(top_bits(robots->book), lookup256(views + SLOTS, slot),
                      lookup256(views, slot));
    if (form.board == PAGES) return lookup256(views, slot);
    if (!form.walls) return lookup64(views, slot);
    Bytes open = visit(layout, form, open_cells, robots, false, splat(0));
    return view_part(layout, ROBI_WALL, lookup16(layout->neighbours, slot) ^ open, slot);
}

/* Looks around, and returns each robot's view. `pages` are those of the colour that it does not
 * stand on: the litter's, and then with inner walls the open cells'. */
INLINE Bytes observe_planes(const RobiLayout *layout, Form form, int colour, Robots *robots,
                            Bytes *pages) {
    const Bytes slot = robots->slot;
    Bytes view = walls_part(layout, form, colour, robots, pages + PAGE_PLANES);
    Bytes own_bit =
        WIDE ? lookup64(layout->own_bit[colour], slot) : lookup16(layout->own_bit[colour], slot);
    view = add_in(overlap(ALL_LANES, robots->window, own_bit), view,
                  splat(form.walls ? WALLED_VIEWS : VIEWS));
    robots->window = visit(layout, form, pages, robots, true, robots->taken);
    robots->taken = own_bit; /* kept only for those that pick */
    return view + view_part(layout, ROBI_LITTER, robots->window, slot);
}

/* A step is under 64 slots, so one that changes the top bit from the first or the last quarter of a
 * book leads into the other. */
INLINE void move_in_planes(const RobiLayout *layout, Form form, int colour, Robots *robots,
                           Bytes way) {
    const Bytes from = robots->slot;
    robots->slot += lookup16(layout->slot_step[colour], way);
    if (form.board == TWO_BOOKS)
        robots->book =
            inverted_in(top_bits((from ^ robots->slot) & ~(from ^ (from + from))), robots->book);
}

#endif
