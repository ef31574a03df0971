/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "kmod-driver/control.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

int control_open(GError **error)
{
	int fd = open(CONTROL_PATH, O_RDWR | O_CLOEXEC);

	if (fd < 0) {
		error_unavailable(error,
				  "cannot open " CONTROL_PATH
				  ": %s (run as root, outside any container)",
				  g_strerror(errno));
	} else if (ioctl(fd, KBENCH_IOC_VERSION) != KBENCH_ABI_VERSION) {
		error_unavailable(
			error,
			"lttng-bench.ko is from another version of lttng-bench (unload it, and run \"make kmod\")");
		close(fd);
		fd = -1;
	}
	return fd;
}
