/* act-model looks into and edits a model file. docs/act-model.md is its manual. */
#include "core/model/learner-file.h"
#include "tools/model/words.h"
#include <locale.h>
#include <stdio.h>

enum {
  EXIT_USAGE = 2
};

static const Command *const COMMANDS[] = { &show_command,   &plot_command,  &name_command,
                                           &remove_command, &merge_command, &add_command,
                                           &chains_command, &path_command,  &similarity_command };

static void
print_overview (void (*print) (const char *format, ...))
{
  print ("Usage: act-model COMMAND MODEL [ARGUMENT...] [OPTION...]\n\n"
         "Looks into and edits a model of actlearn. Its parts are given by id or name.\n\n"
         "Commands:\n");
  for (guint i = 0; i < G_N_ELEMENTS (COMMANDS); i++)
    print ("  %-11s%-23s%s\n", COMMANDS[i]->name, COMMANDS[i]->arguments, COMMANDS[i]->summary);
  print ("\nExamples:\n");
  for (guint i = 0; i < G_N_ELEMENTS (COMMANDS); i++)
    print ("%s", COMMANDS[i]->examples);
  print ("\nact-model COMMAND --help lists a command's options.\n");
}

static int
fail (int status, const char *message)
{
  g_printerr ("act-model: %s\n", message);
  return status;
}

/* A space in front keeps a negative number from being taken for an option. */
static char **
shield_numbers (char **argv)
{
  char **words = g_strdupv (argv);
  for (char **word = words; *word; word++)
    if ((*word)[0] == '-' && (g_ascii_isdigit ((*word)[1]) || (*word)[1] == '.')) {
      g_autofree char *number = *word;
      *word = g_strconcat (" ", number, NULL);
    }
  return words;
}

/* Takes out those spaces, and the "--" that ends the options. */
static void
unshield (char **words)
{
  char **kept = words;
  for (char **word = words; *word; word++) {
    if (g_str_equal (*word, "--"))
      g_free (*word);
    else
      *kept++ = g_str_has_prefix (*word, " -") ? g_strchug (*word) : *word;
  }
  *kept = NULL;
}

/* Leaves in @words the command's name, the model and the other arguments. */
static gboolean
parse_options (const Command *command, char ***words, GError **error)
{
  g_autofree char *name = g_strconcat ("act-model ", command->name, NULL);
  g_autofree char *summary = g_strjoin ("\n\n", command->summary, command->details, NULL);
  g_autofree char *examples = g_strconcat ("Examples:\n", command->examples, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (command->arguments);

  g_set_prgname (name);
  g_option_context_set_summary (context, summary);
  g_option_context_set_description (context, examples);
  if (command->options)
    g_option_context_add_main_entries (context, command->options, NULL);
  if (!g_option_context_parse_strv (context, words, error))
    return FALSE;

  unshield (*words);
  guint n = g_strv_length (*words), least = 2 + command->n_arguments;
  return n == least || (n > least && command->takes_more)
         || misuse (error, "usage: %s %s [OPTION...]", name, command->arguments);
}

/* An edit is saved whole or not at all, and reported only then. */
static gboolean
perform (const Command *command, char **words, GError **error)
{
  static const ActOpenFlags flags[] = { [READS] = ACT_OPEN_EXISTING,
                                        [EDITS] = ACT_OPEN_EXISTING | ACT_OPEN_HELD,
                                        [CREATES] = ACT_OPEN_HELD };
  g_autoptr (ActLearner) learner = act_learner_open_full (
      words[1], command->method ? *command->method : NULL, NULL, flags[command->access], error);
  if (!learner)
    return FALSE;

  g_autoptr (ActModel) model = act_learner_get_model (learner);
  g_autoptr (GString) report = g_string_new (NULL);
  Request request = { model,     act_model_get_map (model), words[1],
                      words + 2, g_strv_length (words + 2), learner,
                      report };
  if (!command->run (&request, error)
      || (command->access != READS && !act_learner_save (learner, error)))
    return FALSE;
  fputs (report->str, stdout);
  return TRUE;
}

static int
run (const Command *command, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = shield_numbers (argv);
  if (!parse_options (command, &words, &error) || !perform (command, words, &error))
    return fail (error->domain == G_OPTION_ERROR ? EXIT_USAGE : EXIT_FAILURE, error->message);
  if (fflush (stdout) != 0 || ferror (stdout))
    return fail (EXIT_FAILURE, "the output could not be written");
  return EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  /* Text follows the user's character set, but numbers keep their decimal point. */
  setlocale (LC_CTYPE, "");

  if (argc < 2) {
    print_overview (g_printerr);
    return EXIT_USAGE;
  }
  for (guint i = 0; i < G_N_ELEMENTS (COMMANDS); i++)
    if (g_str_equal (argv[1], COMMANDS[i]->name))
      return run (COMMANDS[i], argv + 1);

  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h")) {
    print_overview (g_print);
    return EXIT_SUCCESS;
  }
  if (g_str_equal (argv[1], "--version")) {
    g_print ("act-model %s\n", ACT_VERSION);
    return EXIT_SUCCESS;
  }
  g_autofree char *message =
      g_strdup_printf ("there is no command \"%s\"; see act-model --help", argv[1]);
  return fail (EXIT_USAGE, message);
}
