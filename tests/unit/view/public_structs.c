/* A program built against the public headers must go on working with a later library. So a struct
 * keeps its size and its members their places; new members go where `reserved` was. */
#include "support.h"

#include <forage/forage.h>

#define SIZE(bytes) assert_int_equal(sizeof(Struct), bytes)
#define AT(member, offset) assert_int_equal(offsetof(Struct, member), offset)

static void every_struct_is_laid_out_as_it_was_released(void **state) {
    (void)state;
    // clang-format off
    { typedef forage_error Struct; SIZE(1028); AT(status, 0); AT(message, 4); }
    { typedef forage_world Struct; SIZE(152); AT(data, 0); AT(genome, 8); AT(backend, 80);
      AT(batch_genomes, 88); AT(batch_games, 96); AT(whole_scores, 104); AT(costly, 105);
      AT(version, 108); AT(measures, 112); AT(rivals, 120); AT(rival_games, 128);
      AT(warm_up, 136); }
    { typedef forage_batch Struct; SIZE(80); AT(genomes, 0); AT(genome_count, 8); AT(bot, 16);
      AT(stream, 24); AT(first_game, 40); AT(game_count, 48); AT(control, 56); AT(rivals, 64);
      AT(rival_count, 72); }
    { typedef forage_tally Struct; SIZE(256); AT(sum, 0); AT(squares, 8); AT(measures, 16); }
    { typedef forage_game Struct; SIZE(528); AT(name, 0); AT(summary, 8); AT(genome, 16);
      AT(play, 88); AT(settings, 96); AT(suggest, 104); AT(open, 112); AT(close, 120);
      AT(play_batch, 128); AT(open_workspace, 136); AT(close_workspace, 144); AT(measures, 152);
      AT(named_genomes, 392); AT(make_named_genome, 400); AT(bots, 408); AT(baselines, 416);
      AT(play_measured, 424); AT(selected_by, 432); AT(notation, 440); AT(guess_notation, 448);
      AT(translate, 456); AT(replay, 464); AT(has_gpu, 472); }
    { typedef forage_gene Struct; SIZE(80); AT(name, 0); AT(min, 8); AT(max, 16);
      AT(start_min, 24); AT(start_max, 32); AT(held, 40); AT(log, 41); AT(type, 44);
      AT(count, 48); AT(choices, 56); }
    { typedef forage_symmetry Struct; SIZE(48); AT(places, 0); AT(digits, 8); AT(split, 24);
      AT(later_digits, 32); }
    { typedef forage_genome Struct; SIZE(72); AT(length, 0); AT(digits, 8); AT(alleles, 16);
      AT(genes, 24); AT(symmetries, 32); AT(symmetry_count, 40); AT(index, 48); }
    { typedef forage_stream Struct; SIZE(16); AT(seed, 0); AT(label, 8); }
    { typedef forage_rng Struct; SIZE(8); AT(state, 0); }
    { typedef forage_actor Struct; SIZE(48); AT(x, 0); AT(y, 4); AT(score, 8); AT(name, 16);
      AT(out, 24); }
    { typedef forage_scene Struct; SIZE(272); AT(width, 0); AT(height, 4); AT(steps, 8);
      AT(actor_count, 12); AT(title, 16); AT(cells, 24); AT(actors, 32); AT(action, 224);
      AT(over, 232); AT(step, 236); }
    { typedef forage_replay Struct; SIZE(80); AT(open, 0); AT(step, 8); AT(look, 16);
      AT(close, 24); AT(legend, 32); AT(reasons, 40); }
    { typedef forage_setting Struct; SIZE(80); AT(name, 0); AT(type, 8); AT(fallback, 16);
      AT(help, 24); AT(min, 32); AT(max, 40); AT(choices, 48); AT(repeats, 56);
      AT(shapes_player, 64); }
    { typedef forage_input Struct; SIZE(16); AT(name, 0); AT(content, 8); }
    // clang-format on
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_struct_is_laid_out_as_it_was_released)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
