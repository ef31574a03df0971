/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/state-file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Long enough for the guardian of a run that was just killed to finish on a small machine. */
#define LOCK_ATTEMPTS 40
#define LOCK_PAUSE_US 50000

struct state_file {
	char *path, *name;
	int folder_fd, fd;
};

static bool is_ours_alone(const struct stat *status)
{
	return S_ISREG(status->st_mode) && status->st_uid == geteuid() && status->st_nlink <= 1 &&
	       !(status->st_mode & (S_IRWXG | S_IRWXO));
}

static bool acquire(struct state_file *file, GError **error)
{
	for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
		struct stat status;

		file->fd = openat(file->folder_fd, file->name,
				  O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
		if (file->fd < 0 && errno != ELOOP)
			return error_errno(error, "cannot open %s", file->path);

		bool locked = file->fd >= 0 && flock(file->fd, LOCK_EX | LOCK_NB) == 0;

		if (file->fd < 0 || fstat(file->fd, &status) || !is_ours_alone(&status))
			return error_set(
				error,
				"%s is not a plain file that is private to this user (remove it)",
				file->path);
		/* With no link left, its last holder removed it after we opened it. */
		if (locked && status.st_nlink)
			return true;
		close(file->fd);
		file->fd = -1;
		g_usleep(LOCK_PAUSE_US);
	}
	return error_unavailable(error, "another run holds %s (wait for it to end)", file->path);
}

struct state_file *state_file_lock(const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	AUTO(state_file) file = g_new(struct state_file, 1);

	*file = (struct state_file){ .path = g_strdup(path),
				     .name = g_path_get_basename(path),
				     .fd = -1 };
	file->folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (file->folder_fd < 0) {
		error_errno(error, "cannot open %s", folder);
		return NULL;
	}
	return acquire(file, error) ? g_steal_pointer(&file) : NULL;
}

char *state_file_read(const struct state_file *file, GError **error)
{
	g_autoptr(GMappedFile) map = g_mapped_file_new_from_fd(file->fd, false, error);

	return map ? g_strndup(g_mapped_file_get_contents(map) ?: "", g_mapped_file_get_length(map))
		   : NULL;
}

bool state_file_write(const struct state_file *file, const char *text, GError **error)
{
	size_t size = strlen(text);

	/* A short write sets no errno. */
	errno = ENOSPC;
	return (ftruncate(file->fd, 0) == 0 && pwrite(file->fd, text, size, 0) == (ssize_t)size) ||
	       error_errno(error, "cannot write %s", file->path);
}

void state_file_remove(const struct state_file *file)
{
	unlinkat(file->folder_fd, file->name, 0);
}

void state_file_close(struct state_file *file)
{
	if (!file)
		return;
	descriptor_release(&file->fd);
	descriptor_release(&file->folder_fd);
	g_free(file->name);
	g_free(file->path);
	g_free(file);
}
