/* The commands of act-model. Each takes a model file, and then its own arguments. */
#pragma once
#include "core/model/learner.h"

typedef struct {
  ActModel *model; /* as it was in the file */
  const ActMap *map;
  const char *path; /* of the model file */
  char **arguments; /* those after it */
  guint n_arguments;
  ActLearner *learner; /* for a command that edits */
  GString *report;     /* what an edit has done; printed once it is saved */
} Request;

typedef enum {
  READS,
  EDITS,   /* the file is held, and saved if the command succeeds */
  CREATES, /* likewise, and it need not exist */
} Access;

typedef struct {
  const char *name;
  const char *arguments; /* as --help shows them */
  guint n_arguments;     /* after MODEL */
  gboolean takes_more;
  Access access;
  const char *summary;
  const char *details; /* or %NULL */
  const char *examples;
  const GOptionEntry *options; /* or %NULL */
  char *const *method;         /* where an option puts the method of a new model, or %NULL */
  gboolean (*run) (const Request *request, GError **error);
} Command;

extern const Command show_command, plot_command, name_command, remove_command, merge_command,
    add_command, chains_command, path_command, similarity_command;
