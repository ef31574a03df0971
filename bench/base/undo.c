/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/undo.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/guardian.h"
#include "base/paths.h"
#include "base/state-file.h"

struct undo {
	const struct undo_kind *kind;
	const char *root;
	struct state_file *file;
	GVariant *state;
	struct guardian *guardian;
};

static void undo_free(struct undo *undo)
{
	if (!undo)
		return;
	guardian_dismiss(undo->guardian);
	g_clear_pointer(&undo->state, g_variant_unref);
	state_file_close(undo->file);
	g_free(undo);
}
DEFINE_AUTO(undo, undo_free);

/* On some boards /run outlives a reboot, which has undone everything. */
static char *boot_id(const char *root)
{
	g_autofree char *path = g_strconcat(root, "/proc/sys/kernel/random/boot_id", NULL);

	return file_read_stripped(path) ?: g_strdup("");
}

static bool save_state(const struct undo *undo, GError **error)
{
	g_autofree char *boot = boot_id(undo->root);
	g_autoptr(GVariant) saved = g_variant_ref_sink(g_variant_new("(s*)", boot, undo->state));
	g_autofree char *value = g_variant_print(saved, false);
	g_autofree char *line = g_strconcat(value, "\n", NULL);

	return state_file_write(undo->file, line, error);
}

/* Leaves undo->state NULL if there is nothing to restore. */
static bool load_state(struct undo *undo, GError **error)
{
	g_autofree char *text = state_file_read(undo->file, error);

	if (!text)
		return false;
	/* A run changes nothing until its state is written to the last byte, a newline. */
	if (!g_str_has_suffix(text, "\n"))
		return true;

	g_autofree char *type = g_strdup_printf("(s%s)", undo->kind->type);
	g_autoptr(GVariant) saved = g_variant_parse(G_VARIANT_TYPE(type), text, NULL, NULL, NULL);
	g_autofree char *boot = boot_id(undo->root);
	const char *saved_boot;

	if (!saved)
		return error_set(error, "%s is damaged (check %s, then remove it)",
				 undo->kind->path, undo->kind->what);
	g_variant_get_child(saved, 0, "&s", &saved_boot);
	if (g_str_equal(boot, saved_boot))
		undo->state = g_variant_get_child_value(saved, 1);
	return true;
}

bool undo_restore(const struct undo *undo, GError **error)
{
	return undo->kind->restore(undo->root, undo->state, error) ||
	       error_wrap(
		       error,
		       "cannot restore %s (\"lttng-bench doctor --restore\" tries again; removing %s gives up)",
		       undo->kind->what, undo->kind->path);
}

static struct undo *lock_and_repair(const struct undo_kind *kind, const char *root, bool *repaired,
				    GError **error)
{
	g_autofree char *path = g_strconcat(root, kind->path, NULL);
	AUTO(undo) undo = g_new(struct undo, 1);

	*undo = (struct undo){ .kind = kind, .root = root, .file = state_file_lock(path, error) };
	if (!undo->file || !load_state(undo, error) || (undo->state && !undo_restore(undo, error)))
		return NULL;
	*repaired = undo->state != NULL;
	g_clear_pointer(&undo->state, g_variant_unref);
	return g_steal_pointer(&undo);
}

static bool restore_and_forget(const struct undo *undo, GError **error)
{
	if (!undo_restore(undo, error))
		return false;
	state_file_remove(undo->file);
	return true;
}

static void restore_as_guardian(void *undo)
{
	g_autoptr(GError) error = NULL;

	if (!restore_and_forget(undo, &error))
		fprintf(stderr, "lttng-bench: %s\n", error->message);
}

struct undo *undo_begin(const struct undo_kind *kind, const char *root, GError **error)
{
	bool repaired;
	AUTO(undo) undo = lock_and_repair(kind, root, &repaired, error);

	if (!undo)
		return NULL;
	undo->state = kind->capture(root, error);
	if (undo->state) {
		g_variant_ref_sink(undo->state);
		undo->guardian = guardian_start(restore_as_guardian, undo, error);
	}
	if (undo->guardian && save_state(undo, error))
		return g_steal_pointer(&undo);
	state_file_remove(undo->file);
	return NULL;
}

bool undo_end(struct undo *undo, GError **error)
{
	bool ok = !undo || restore_and_forget(undo, error);

	undo_free(undo);
	return ok;
}

bool undo_is_pending(const struct undo_kind *kind, const char *root)
{
	g_autofree char *path = g_strconcat(root, kind->path, NULL);
	struct stat status;

	return lstat(path, &status) == 0;
}

bool undo_repair(const struct undo_kind *kind, const char *root, bool *repaired, GError **error)
{
	*repaired = false;
	if (!undo_is_pending(kind, root))
		return true;

	AUTO(undo) undo = lock_and_repair(kind, root, repaired, error);

	if (undo)
		state_file_remove(undo->file);
	return undo != NULL;
}
