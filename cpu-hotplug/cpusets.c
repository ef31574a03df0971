/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cpu-hotplug/cpusets.h"

#include <mntent.h>
#include <stdio.h>

#include "base/paths.h"
#include "cpu-hotplug/threads.h"

/* The ids (pid_t) of the threads in the cpuset at `folder`, as a set. */
static GHashTable *read_members(const char *folder)
{
	g_autofree char *path = g_build_filename(folder, "tasks", NULL);
	g_autofree char *text = file_read_stripped(path);
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);
	GHashTable *members = g_hash_table_new(NULL, NULL);

	for (char **line = lines; *line; line++)
		g_hash_table_add(members, GINT_TO_POINTER(g_ascii_strtoll(*line, NULL, 10)));
	return members;
}

static GVariant *save_members(const char *root, const char *folder)
{
	g_autoptr(GHashTable) members = read_members(folder);
	g_autoptr(GList) ids = g_hash_table_get_keys(members);
	GVariantBuilder saved;

	g_variant_builder_init(&saved, G_VARIANT_TYPE("a(it)"));
	for (GList *id = ids; id; id = id->next) {
		pid_t thread = GPOINTER_TO_INT(id->data);

		g_variant_builder_add(&saved, "(it)", thread, thread_birth(root, thread));
	}
	return g_variant_builder_end(&saved);
}

static void save_tree(const char *root, const char *folder, const char *file_name,
		      GVariantBuilder *saved)
{
	g_autofree char *path = g_build_filename(folder, file_name, NULL);
	g_autofree char *cpus = file_read_stripped(path);
	g_autoptr(GDir) children = cpus ? g_dir_open(folder, 0, NULL) : NULL;

	if (!children)
		return;
	g_variant_builder_add(saved, "(^ays@a(it))", path, cpus, save_members(root, folder));
	for (const char *name; (name = g_dir_read_name(children));) {
		g_autofree char *child = g_build_filename(folder, name, NULL);

		save_tree(root, child, file_name, saved);
	}
}

GVariant *cpusets_save(const char *root)
{
	g_autofree char *path = g_strconcat(root, "/proc/self/mounts", NULL);
	FILE *mounts = setmntent(path, "re");
	GVariantBuilder saved;

	g_variant_builder_init(&saved, G_VARIANT_TYPE(CPUSETS_TYPE));
	for (struct mntent *mount; mounts && (mount = getmntent(mounts));)
		if (g_str_equal(mount->mnt_type, "cgroup") && hasmntopt(mount, "cpuset"))
			save_tree(root, mount->mnt_dir,
				  hasmntopt(mount, "noprefix") ? "cpus" : "cpuset.cpus", &saved);
	if (mounts)
		endmntent(mounts);
	return g_variant_builder_end(&saved);
}

static bool restore_cpus(const char *path, const char *cpus, GError **error)
{
	g_autofree char *now = file_read_stripped(path);

	if (!now || g_str_equal(now, cpus) || file_write_line(path, cpus))
		return true;

	/* The top cpuset is read-only and follows by itself, at the latest during that write. */
	int cause = errno;
	g_autofree char *after = file_read_stripped(path);

	return !after || g_str_equal(after, cpus) ||
	       error_set(error, "cannot write %s to %s: %s", cpus, path, g_strerror(cause));
}

/* Only threads that are now in an ancestor: any other was moved by its owner. */
static bool restore_members(const char *root, const char *path, GVariant *members, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *tasks = g_build_filename(folder, "tasks", NULL);
	g_autoptr(GHashTable) present = read_members(folder);
	g_autofree char *ancestor = g_strdup(folder);
	bool ok = true;

	/* An emptied cpuset lost all its threads, and none could join it since. */
	if (g_hash_table_size(present) || !g_variant_n_children(members))
		return true;
	for (char *slash; (slash = strrchr(ancestor, '/')) && slash != ancestor;) {
		*slash = '\0';

		g_autoptr(GHashTable) there = read_members(ancestor);
		GVariantIter iterator;
		guint64 birth;
		pid_t thread;

		g_variant_iter_init(&iterator, members);
		while (g_variant_iter_next(&iterator, "(it)", &thread, &birth)) {
			g_autofree char *id = g_strdup_printf("%d", thread);

			if (g_hash_table_contains(there, GINT_TO_POINTER(thread)) &&
			    thread_birth(root, thread) == birth && !file_write_line(tasks, id) &&
			    errno != ESRCH && errno != ENOENT)
				ok = error_errno(ok ? error : NULL,
						 "cannot move thread %s back to %s", id, folder);
		}
	}
	return ok;
}

bool cpusets_restore(const char *root, GVariant *saved, GError **error)
{
	const char *path, *cpus;
	GVariantIter iterator;
	GVariant *members;
	bool ok = true;

	g_variant_iter_init(&iterator, saved);
	while (g_variant_iter_next(&iterator, "(^&ay&s@a(it))", &path, &cpus, &members)) {
		ok &= restore_cpus(path, cpus, ok ? error : NULL) &&
		      restore_members(root, path, members, ok ? error : NULL);
		g_variant_unref(members);
	}
	return ok;
}
