// --class: opens a download, and makes a job for each student in it.

#include "cli/class/downloads.h"
#include "cli/grading/grading.h"

const char *describe_layout(ClassLayout layout) {
    static const char *const WORDS[] = {
        [LAYOUT_CANVAS] = "from Canvas",
        [LAYOUT_MOODLE] = "from Moodle",
        [LAYOUT_BLACKBOARD] = "from Blackboard",
        [LAYOUT_GITHUB] = "from GitHub Classroom",
        [LAYOUT_PLAIN] = "with a folder or a file for each",
    };
    return WORDS[layout];
}

static bool is_same_folder(const char *first, const char *second) {
    FileFacts a;
    FileFacts b;
    return examine_path(first, &a) && examine_path(second, &b) && a.id.inode &&
           a.id.device == b.id.device && a.id.inode == b.id.inode;
}

// A teacher may keep the suite, and the feedback of the last run, among the students' work.
static Download *open_download(const SuiteFile *suite, const char *path, const char *feedback) {
    const char *problem = NULL;
    Download *download = NULL;
    if (is_folder(path)) {
        Names omitted = {0};
        for (size_t i = 0; i < suite->secrets.count; i++) {
            array_push(&omitted, suite->secrets.items[i]);
        }
        array_push(&omitted, *suite->suite->folder ? suite->suite->folder : ".");
        if (feedback) {
            array_push(&omitted, feedback);
        }
        download = open_folder(path, &omitted, &problem);
        array_free(&omitted);
    } else {
        note_input(path);
        download = open_zip_file(path, &problem);
    }
    if (!download) {
        complain("cannot read %s: %s", path, problem);
    }
    return download;
}

// One of them could be somebody's work, so the teacher is told.
static void warn_of_unclaimed(const Class *class) {
    enum { MOST_LISTED = 5 };
    size_t count = class->unclaimed.count;
    Diagnostics diagnostics = {0};
    for (size_t i = 0; i < least(count, MOST_LISTED); i++) {
        report_warning(&diagnostics, (Position){0}, "%s is no student's work, so it is left out",
                       class->unclaimed.items[i]);
    }
    if (count > MOST_LISTED) {
        report_note(&diagnostics, "so are %zu more files", count - MOST_LISTED);
    }
    show_diagnostics(&diagnostics, NULL);
}

void warn_if_download(const char *submission) {
    if (has_ending(submission, "zip")) {
        Diagnostics diagnostics = {0};
        report_warning(&diagnostics, (Position){0},
                       "%s is taken for one submission; if it holds a class, give it to --class",
                       submission);
        show_diagnostics(&diagnostics, NULL);
    }
}

static bool is_called(const Student *student, const char *word) {
    return strcmp(student->person, word) == 0 || strcmp(student->id, word) == 0;
}

// By the name in the results; or by the person's name or number, if only one student has that.
static const Student *find_student(const Class *class, const char *word) {
    if (strncmp(word, "./", 2) == 0) { // As it is written for a name that starts with a dash.
        word += 2;
    }
    const Student *found = NULL;
    const Student *rival = NULL;
    Suggestion suggestion = {.misspelt = slice_of(word)};
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        if (strcmp(student->name, word) == 0) {
            return student;
        }
        if (is_called(student, word)) {
            rival = found;
            found = student;
        }
        suggestion_offer(&suggestion, student->name);
        suggestion_offer(&suggestion, student->person);
    }
    if (rival) {
        complain("both %s and %s are called %s; name one of them", rival->name, found->name, word);
    } else if (!found && suggestion.best) {
        complain("the class has no student called %s; did you mean %s?", word, suggestion.best);
    } else if (!found) {
        complain("the class has no student called %s", word);
    }
    return rival ? NULL : found;
}

static void add_student_job(Work *work, const char *path, const Student *student) {
    array_push(&work->jobs,
               (Job){work->suites.items, path, student->name, &work->class, .student = student});
    add_to_fingerprint(work, slice_of(student->name));
}

bool add_class_jobs(Work *work, const ClassOptions *options, const char *feedback_folder,
                    const char *const *names, size_t count) {
    const SuiteFile *suite = &work->suites.items[0];
    // The files could replace a student's, and the next run would take them for students' work.
    if (feedback_folder && is_same_folder(feedback_folder, options->path)) {
        complain("%s holds the students' work; give --feedback a folder of its own",
                 feedback_folder);
        return false;
    }
    Download *download = open_download(suite, options->path, feedback_folder);
    if (!download) {
        return false;
    }
    work->class = class_find(download, suite->suite, (ClassLayout)options->layout);
    const Class *class = &work->class;
    if (count == 0) {
        warn_of_unclaimed(class);
    }
    if (class->students.count == 0) {
        complain("%s has no student's work in it", options->path);
        return false;
    }
    if (class->layout == LAYOUT_PLAIN && class->students.count == 1) {
        warn_if_download(class->students.items[0].name);
    }
    for (size_t i = 0; i < (count ? count : class->students.count); i++) {
        const Student *student = count ? find_student(class, names[i]) : &class->students.items[i];
        if (!student) {
            return false;
        }
        add_student_job(work, options->path, student);
    }
    work->is_class = count != 1;
    return true;
}
