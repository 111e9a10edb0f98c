// --gradebook: the marks as a file that the class's own site imports.

#include "cli/grading/grading.h"

#include <math.h>

bool has_gradebook(const Class *class) {
    if (class->layout == LAYOUT_PLAIN) {
        complain("these files are not named as any site names them, so there is no gradebook to "
                 "write; --csv writes the marks");
        return false;
    }
    for (size_t i = 0; i < class->students.count; i++) {
        if (*class->students.items[i].id) {
            return true;
        }
    }
    complain("this download is anonymous, so its site would import no marks; --csv writes them");
    return false;
}

// Gradebooks keep two decimal places.
static void format_mark(Buffer *out, const Work *work, double points) {
    double possible = work->suites.items[0].suite->points;
    if (work->gradebook.out_of > 0 && possible > 0) {
        points = round(100 * points * work->gradebook.out_of / possible) / 100;
    }
    format_points(out, points);
}

static void format_full_mark(Buffer *out, const Work *work) {
    format_mark(out, work, work->suites.items[0].suite->points);
}

static void format_column(Buffer *out, const Work *work) {
    const char *name = work->suites.items[0].suite->name;
    format_csv_field(out, work->gradebook.column ? work->gradebook.column
                          : name && *name        ? name
                                                 : "Assignment");
}

static void open_gradebook(Buffer *out, const Work *work) {
    switch (work->class.layout) {
    case LAYOUT_CANVAS:
        buffer_append_text(out, "Student,ID,SIS User ID,SIS Login ID,Section,");
        format_column(out, work);
        buffer_append_text(out, "\nPoints Possible,,,,,");
        format_full_mark(out, work);
        break;
    case LAYOUT_MOODLE: // It refuses a worksheet that lacks the last column.
        buffer_append_text(out, "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)");
        break;
    case LAYOUT_BLACKBOARD:
        buffer_append_text(out, "Username,");
        format_column(out, work);
        break;
    default: // GitHub Classroom imports nothing. These are the columns of its own export.
        buffer_append_text(out, "github_username,points_awarded,points_available");
    }
    buffer_append_byte(out, '\n');
}

static void add_to_gradebook(Buffer *out, const Result *result) {
    const Student *student = result->job->student;
    ClassLayout layout = result->work->class.layout;
    if (layout == LAYOUT_CANVAS) {
        format_csv_field(out, student->person);
        buffer_format(out, ",%s,,,", student->id);
    } else if (layout == LAYOUT_MOODLE) {
        buffer_format(out, "Participant %s,", student->id);
        format_csv_field(out, student->person);
    } else {
        format_csv_field(out, student->id);
    }
    buffer_append_byte(out, ',');
    format_mark(out, result->work, result->marks->points);
    if (layout == LAYOUT_MOODLE || layout == LAYOUT_GITHUB) {
        buffer_append_byte(out, ',');
        format_full_mark(out, result->work);
    }
    buffer_append_text(out, layout == LAYOUT_MOODLE ? ",-\n" : "\n");
}

const Format GRADEBOOK_FORMAT = {.open = open_gradebook, .add = add_to_gradebook};
