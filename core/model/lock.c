/* New contents go to a draft beside the file. The draft is locked before it takes the file's name,
 * so the name is never without a lock, and it stands in for a file that does not exist yet. Its own
 * name is fixed, so whatever a crash leaves is reused. */
#include "core/model/lock.h"
#include "core/model/file.h"
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
  char *name;
  int fd; /* open and locked, or -1 */
} Held;

struct _ActLock {
  Held file, draft;
  char *folder;
};

/* A child between fork() and exec() shares the lock, so closing alone would not free it. */
static void
let_go (Held *held)
{
  if (held->fd < 0)
    return;
  flock (held->fd, LOCK_UN);
  close (held->fd);
  held->fd = -1;
}

static gboolean
is_current (const Held *held)
{
  struct stat own, named;
  return held->fd >= 0 && fstat (held->fd, &own) == 0 && stat (held->name, &named) == 0
         && own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

/* Locks what bears the name now, which may change between opening and locking.
 *
 * Returns: 0, or an errno, as do the other steps */
static int
hold (Held *held, int flags)
{
  while (!is_current (held)) {
    let_go (held);
    held->fd = open (held->name, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (held->fd < 0 || flock (held->fd, LOCK_EX | LOCK_NB) != 0) {
      int cause = errno;
      let_go (held);
      return cause;
    }
  }
  return 0;
}

static int
hold_file (ActLock *self)
{
  int cause = hold (&self->file, 0);
  return cause == ENOENT ? 0 : cause;
}

/* The file comes first, so that a rival never gets between its holder and the draft. It is tried
 * again in case a rival has just made it. */
static int
hold_both (ActLock *self)
{
  int cause = hold_file (self);
  cause = cause ? cause : hold (&self->draft, O_CREAT);
  return cause ? cause : hold_file (self);
}

static void
discard_draft (ActLock *self)
{
  if (is_current (&self->draft))
    g_unlink (self->draft.name);
  let_go (&self->draft);
}

/* Leaves nothing beside a file that exists, and an empty draft in place of one that does not. */
static void
tidy (ActLock *self)
{
  if (self->file.fd >= 0 || ftruncate (self->draft.fd, 0) != 0)
    discard_draft (self);
}

static gboolean
check (const ActLock *self, int cause, GError **error)
{
  if (cause == EWOULDBLOCK)
    g_set_error (error, G_FILE_ERROR, ACT_LOCK_TAKEN,
                 "the model file %s is in use by another learner", self->file.name);
  else if (cause == ESTALE)
    g_set_error (error, G_FILE_ERROR, ACT_LOCK_TAKEN,
                 "the model file %s was changed by something else", self->file.name);
  else if (cause)
    g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (cause),
                 "cannot write the model file %s: %s", self->file.name, g_strerror (cause));
  return cause == 0;
}

ActLock *
act_lock_new (const char *path, GError **error)
{
  g_autoptr (ActLock) self = g_new (ActLock, 1);
  self->file = (Held){ act_file_follow_links (path), -1 };
  self->folder = g_path_get_dirname (self->file.name);
  g_autofree char *base = g_path_get_basename (self->file.name);
  self->draft = (Held){ g_strdup_printf ("%s/.%s.draft", self->folder, base), -1 };

  int cause = hold_both (self);
  tidy (self);
  return check (self, cause, error) ? g_steal_pointer (&self) : NULL;
}

void
act_lock_free (ActLock *self)
{
  discard_draft (self);
  let_go (&self->file);
  g_free (self->file.name);
  g_free (self->draft.name);
  g_free (self->folder);
  g_free (self);
}

/* Only root may give a file away, and some file systems have no permissions: neither is a reason to
 * lose a model. */
static void
copy_access (int from, int to)
{
  struct stat status;
  if (fstat (from, &status) != 0)
    return;
  if (fchown (to, status.st_uid, status.st_gid) != 0 && fchown (to, -1, status.st_gid) != 0)
    g_debug ("the model file changes its owner");
  fchmod (to, status.st_mode & 0777);
}

static int
write_draft (ActLock *self, const GString *text)
{
  int fd = self->draft.fd;
  copy_access (self->file.fd, fd);
  for (gsize done = 0; done < text->len;) {
    gssize n = pwrite (fd, text->str + done, text->len - done, (off_t) done);
    if (n < 0 && errno != EINTR)
      return errno;
    done += MAX (n, 0);
  }
  return ftruncate (fd, (off_t) text->len) == 0 && fsync (fd) == 0 ? 0 : errno;
}

static int
compare_file (ActLock *self, const char *expected)
{
  int cause = hold_file (self);
  if (cause || self->file.fd < 0)
    return cause;
  g_autofree char *found = act_file_digest_descriptor (self->file.fd);
  return g_strcmp0 (found, expected) == 0 ? 0 : ESTALE;
}

static int
commit_draft (ActLock *self)
{
  if (g_rename (self->draft.name, self->file.name) != 0)
    return errno;
  let_go (&self->file);
  self->file.fd = self->draft.fd;
  self->draft.fd = -1;

  int folder = open (self->folder, O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    fsync (folder);
    close (folder);
  }
  return 0;
}

gboolean
act_lock_replace (ActLock *self, const GString *text, const char *expected, GError **error)
{
  int cause = hold_both (self);
  cause = cause ? cause : write_draft (self, text);
  cause = cause ? cause : compare_file (self, expected);
  cause = cause ? cause : commit_draft (self);
  tidy (self);
  return check (self, cause, error);
}
