#include "simulator/kept.h"

#include "base/files.h"
#include "base/slots.h"
#include "base/text.h"
#include "base/tree.h"
#include "simulator/values.h"
#include "simulator/workplace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>

#define GENES_FILE "forage-genes.json"

static bool copy_entries(const char *from, const char *to, const Entry *listing);

/* Run folders get passed around, so a hidden thing of the user's, such as .env or .git, is linked
 * and not copied. `original` is NULL for what the game made. */
static bool copy_entry(const char *from, const char *to, const Entry *original) {
    struct stat status;
    char target[PATH_MAX] = "";
    if (lstat(from, &status)) return false;
    if (original && *original->name == '.') return !symlink(original->path, to);
    if (S_ISLNK(status.st_mode))
        return readlink(from, target, sizeof target - 1) > 0 && !symlink(target, to);
    if (S_ISDIR(status.st_mode)) return copy_entries(from, to, original);
    return !S_ISREG(status.st_mode) ||
           copy_file(from, AT_FDCWD, to, (status.st_mode & ACCESSPERMS) | S_IRUSR);
}

static bool copy_entries(const char *from, const char *to, const Entry *listing) {
    AUTO_DIR *folder = open_folder_at(AT_FDCWD, from);
    if (!folder || mkdir(to, listing && listing->name ? listing->mode | S_IRWXU : ACCESSPERMS))
        return false;
    for (const char *name; (name = next_name(folder));) {
        AUTO_FREE char *inner_from = formatted("%s/%s", from, name);
        AUTO_FREE char *inner_to = formatted("%s/%s", to, name);
        if (!copy_entry(inner_from, inner_to, listing ? listing_find(listing, name) : NULL) &&
            errno != EACCES)
            return false;
    }
    return true;
}

/* shell_word keeps to one line, in a way that only bash reads. */
static void add_quoted(char **script, const char *word) {
    AUTO_FREE char *quoted = shell_word(word);
    if (*quoted != '$') {
        append(script, " %s", quoted);
        return;
    }
    for (const char *before = " ";; before = "\\'") {
        int length = (int)strcspn(word, "'");
        append(script, "%s'%.*s'", before, length, word);
        if (!word[length]) return;
        word += length + 1;
    }
}

/* A kept folder is elsewhere, so a word that leads out of it needs the original's place. */
static void add_words(char **script, const Bytes *words, const char *original) {
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1) {
        const char *word = words->data + at;
        AUTO_FREE char *whole = formatted("%s/%s", original, word);
        add_quoted(script, !strncmp(word, "../", 3) && path_exists(whole) ? whole : word);
    }
}

static void add_function(char **script, const Runner *runner, const Call *call) {
    static const char CALL[] =
        "import inspect, json, os, random, runpy, sys\n"
        "file, _, name = sys.argv[1].rpartition(\":\")\n"
        "sys.path.insert(0, os.path.dirname(file))\n"
        "play, seed = runpy.run_path(file)[name], int(sys.argv[2])\n"
        "genes = json.load(open(\"" GENES_FILE "\"))\n"
        "for array in sys.argv[3:]:\n"
        "    if array in genes: genes[array] = __import__(\"numpy\").array(genes[array])\n"
        "random.seed(seed)\n"
        "if \"numpy\" in sys.modules: sys.modules[\"numpy\"].random.seed(seed)\n"
        "print(play(*(genes, seed)[:len(inspect.signature(play).parameters)]))";
    const Simulator *simulator = runner->simulator;
    add_quoted(script, simulator->words.data);
    append(script, " -c");
    add_quoted(script, CALL);
    add_quoted(script, simulator->solver->function);
    append(script, " %u", call_seed(call));
    for (size_t row = 0; row < simulator->genes.count; row++) {
        const forage_gene *gene = &simulator->genes.rows[row];
        if (gene->count && !gene->choices) add_quoted(script, gene->name);
    }
}

static char *script_for(const Runner *runner, const Call *call) {
    const Simulator *simulator = runner->simulator;
    const Solver *solver = simulator->solver;
    char *script = formatted("#!/bin/sh\n# Plays this game again, here. Its seed was %u.\n"
                             "cd \"$(dirname \"$0\")\" || exit\n",
                             call_seed(call));
    if (simulator->way == BY_WORKER)
        append(&script, "printf '{\"genes\": %%s, \"seed\": %u}\\n' \"$(cat " GENES_FILE ")\" | ",
               call_seed(call));
    append(&script, "exec");
    Blanks blanks = workplace_blanks(runner, call);
    blanks.genome_path = GENES_FILE;
    AUTO_BYTES filled = {0};
    if (simulator->way == BY_COMMAND)
        words_fill(&solver->words, &blanks, &filled, &(forage_error){0});
    if (simulator->way == BY_PYTHON) add_function(&script, runner, call);
    else add_words(&script, filled.size ? &filled : &solver->words, solver->files.folder);
    append(&script, "\n");
    return script;
}

static bool add_file(const char *folder, const char *name, const char *bytes, size_t size,
                     mode_t mode) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    return remove_tree(AT_FDCWD, path) && put_file(path, bytes, size, mode);
}

static bool add_notes(const char *folder, const Runner *runner, const Call *call) {
    const Child *child = &runner->child;
    AUTO_BYTES genes = {0};
    add_genes_as_json(&genes, &runner->simulator->genes, call->genome);
    bytes_add_text(&genes, "\n");
    AUTO_FREE char *script = script_for(runner, call);
    return add_file(folder, GENES_FILE, genes.data, genes.size, DEFFILEMODE) &&
           add_file(folder, AGAIN_FILE, script, strlen(script), ACCESSPERMS) &&
           add_file(folder, "forage-stderr.txt", child->all_errors.data, child->all_errors.size,
                    DEFFILEMODE) &&
           (!child->output_is_text ||
            add_file(folder, "forage-stdout.txt", child->said.data, child->said.size, DEFFILEMODE));
}

char *keep_folder(const Runner *runner, const Call *call, const char *cases) {
    const Workplace *place = runner->workplace;
    if (!place->is_laid_out) return NULL;
    AUTO_FREE char *beside = formatted("%s/case", cases);
    AUTO_FREE char *path = temporary_path(beside);
    mkdir(cases, ACCESSPERMS);
    if (copy_entries(place->folder, path, place->copy.listing) && add_notes(path, runner, call))
        return formatted("%s", path);
    notice_once("cannot keep a game's folder in %s: %s", cases, strerror(errno));
    remove_tree(AT_FDCWD, path);
    return NULL;
}
