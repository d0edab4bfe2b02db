#include "simulator/named.h"

#include "base/files.h"
#include "simulator/solver.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 256 };

static const char SCRIPTS[] = "*.@(py|sh|bash|pl|rb|r|jl|m|js|lua|tcl|awk|jar)";
static const char LOGS[] = "*.@(log|out|err)";

typedef struct {
    const Simulator *simulator;
    NamedFile *files;
    size_t count;
} FileFinder;

static bool is_like(const char *pattern, const char *name) {
    return !fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD);
}

static bool add_file(FileFinder *finder, const char *name, const char *path, bool is_code) {
    struct stat facts;
    if (stat(path, &facts) || !S_ISREG(facts.st_mode)) return false;
    if (!is_code && (!facts.st_size || is_like(LOGS, name))) return false;
    for (size_t i = 0; i < finder->count; i++)
        if (!strcmp(finder->files[i].path, path)) return true;
    if (finder->count < MOST_FILES)
        finder->files[finder->count++] =
            (NamedFile){formatted("%s", name), formatted("%s", path), is_code};
    return true;
}

static void add_word(FileFinder *finder, const char *word, bool is_code) {
    AUTO_FREE char *path = case_find(&finder->simulator->solver->names, word);
    const char *result = finder->simulator->solver->names.result;
    if (!result || strcmp(word, result) != 0)
        add_file(finder, word, path, is_code || is_like(SCRIPTS, word));
}

static void add_program(FileFinder *finder, const char *word) {
    const char *search = getenv("PATH");
    AUTO_FREE char *folders = formatted("%s", search && !strchr(word, '/') ? search : "");
    for (char *rest = *folders ? folders : NULL; rest;) {
        AUTO_FREE char *path = formatted("%s/%s", strsep(&rest, ":"), word);
        if (!access(path, X_OK) && add_file(finder, word, path, true)) return;
    }
    add_word(finder, word, true);
}

/* A word may hold a file after a flag's =, or be a whole command for a shell. */
static void add_words(FileFinder *finder) {
    const Bytes *words = &finder->simulator->words;
    add_program(finder, words->data);
    for (size_t at = strlen(words->data) + 1; at < words->size;
         at += strlen(words->data + at) + 1) {
        AUTO_FREE char *word = formatted("%s", words->data + at);
        add_word(finder, word, false);
        for (char *rest = strpbrk(word, " =") ? word : NULL; rest;)
            add_word(finder, strsep(&rest, " =;'\""), false);
    }
}

static char *beside(const char *path, const char *way) {
    const char *slash = strrchr(path, '/');
    return formatted("%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, way);
}

static void add_beside(FileFinder *finder, const NamedFile *file, const char *way) {
    AUTO_FREE char *name = beside(file->name, way);
    AUTO_FREE char *path = beside(file->path, way);
    add_file(finder, name, path, true);
}

/* The text of a file that a shell runs, or NULL. */
static char *read_shell_script(const NamedFile *file) {
    enum { LONGEST_SCRIPT = 1 << 20 };
    size_t size;
    forage_error ignored;
    char *text = read_bytes(file->path, LONGEST_SCRIPT, &size, &ignored);
    AUTO_FREE char *first = text ? formatted("%.*s", (int)strcspn(text, "\n"), text) : NULL;
    if (text &&
        (is_like("*.@(sh|bash)", file->name) || is_like("#!*[/ ]?(ba|da|k|z)sh?( *)", first)))
        return text;
    free(text);
    return NULL;
}

static void blank_comments(char *text) {
    for (char *mark = text; mark && (mark = strchr(mark, '#')); mark++)
        if (mark == text || strchr(" \t\n", mark[-1])) memset(mark, ' ', strcspn(mark, "\n"));
}

/* The programs and scripts that a wrapper names, also as "$HERE/solver". They do not count as code
 * from the start, since the wrapper may be what builds them. */
static void add_called(FileFinder *finder, const NamedFile *file) {
    AUTO_FREE char *text = read_shell_script(file);
    blank_comments(text);
    for (char *rest = text; rest;) {
        const char *word = strsep(&rest, " \t\r\n=;'\"`|&<>(){}");
        const char *slash = *word == '$' || *word == '/' ? strchr(word, '/') : NULL;
        AUTO_FREE char *name = slash ? beside(file->name, slash + 1) : formatted("%s", word);
        AUTO_FREE char *path = slash ? beside(file->path, slash + 1)
                                     : case_find(&finder->simulator->solver->names, word);
        if (*word && (is_like(SCRIPTS, name) || !access(path, X_OK)))
            add_file(finder, name, path, false);
    }
}

/* `package` is what `from` names, or "". A module is looked for beside the file and the script. */
static void add_module(FileFinder *finder, const NamedFile *file, const NamedFile *script,
                       const char *package, const char *module) {
    AUTO_FREE char *way = formatted("%s%s%s", package, *package && *module ? "." : "", module);
    size_t dots = strspn(way, ".");
    for (char *dot = way + dots; (dot = strchr(dot, '.'));) *dot = '/';
    const char *up = strspn(package, ".") > 1 ? "../" : "";
    for (int is_package = 0; is_package < 2; is_package++) {
        AUTO_FREE char *name =
            formatted("%s%s%s", up, way + dots, is_package ? "/__init__.py" : ".py");
        add_beside(finder, file, name);
        if (!dots) add_beside(finder, script, name);
    }
}

static void add_imports_of_line(FileFinder *finder, const NamedFile *file, const NamedFile *script,
                                char *line) {
    static const char SPACES[] = " \t\r,()";
    char *rest;
    const char *word = strtok_r(strsep(&line, "#;"), SPACES, &rest), *package = "";
    if (word && !strcmp(word, "from")) {
        if (!(package = strtok_r(NULL, SPACES, &rest))) return;
        add_module(finder, file, script, package, "");
        word = strtok_r(NULL, SPACES, &rest);
    }
    if (!word || strcmp(word, "import") != 0) return;
    while ((word = strtok_r(NULL, SPACES, &rest))) {
        if (strcmp(word, "as") != 0) add_module(finder, file, script, package, word);
        else strtok_r(NULL, SPACES, &rest);
    }
}

static void add_imports(FileFinder *finder, const NamedFile *file, const NamedFile *script) {
    size_t size, mark = strlen(USES_MARK);
    forage_error ignored;
    AUTO_FREE char *text = is_like("*.py", file->name)
                               ? read_bytes(file->path, MAX_INPUT_BYTES, &size, &ignored)
                               : NULL;
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\n");
        if (!strncmp(line, USES_MARK, mark)) add_beside(finder, file, line + mark);
        else add_imports_of_line(finder, file, script, line);
    }
}

NamedFile *find_named_files(const Simulator *simulator, size_t *count) {
    FileFinder finder = {simulator, allocate(MOST_FILES, sizeof(NamedFile))};
    if (simulator->way == BY_PYTHON) {
        const char *text = simulator->text;
        AUTO_FREE char *file = formatted("%.*s", (int)(strrchr(text, ':') - text), text);
        add_word(&finder, file, true);
    } else {
        add_words(&finder);
    }
    for (const char *const *name = simulator->solver->names.templates; *name; name++)
        add_word(&finder, *name, true);
    for (size_t i = 0; i < finder.count; i++) add_called(&finder, &finder.files[i]);
    for (size_t script = 0, scripts = finder.count; script < scripts; script++) {
        size_t next = finder.count;
        add_imports(&finder, &finder.files[script], &finder.files[script]);
        for (; next < finder.count; next++)
            add_imports(&finder, &finder.files[next], &finder.files[script]);
    }
    *count = finder.count;
    return finder.files;
}
