/* SPDX-License-Identifier: GPL-2.0-only */
/* The control file. It is under /proc, as LTTng's is, so that it needs no device node. */
#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>

#include "loops.h"
#include "probe.h"
#include "request.h"

/* Two runs at once would time each other. */
static DEFINE_MUTEX(turn);
static struct proc_dir_entry *control;

/* /proc takes no reference by itself. With ours, unloading fails instead of waiting for a run. */
static int control_open(struct inode *inode, struct file *file)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	return try_module_get(THIS_MODULE) ? 0 : -ENODEV;
}

static int control_release(struct inode *inode, struct file *file)
{
	module_put(THIS_MODULE);
	return 0;
}

static long count_probes(void)
{
	long count = 0;
	unsigned int i;

	for (i = 0; i < KBENCH_LOOPS; i++)
		count += loop_probes(&loops[i]);
	return count;
}

static long run_in_turn(unsigned long argument)
{
	int error = mutex_lock_killable(&turn);

	if (error)
		return error;
	error = request_serve(u64_to_user_ptr((u64)argument));
	mutex_unlock(&turn);
	return error;
}

static long control_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	/* Again, as the descriptor may have been handed on. */
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	switch (command) {
	case KBENCH_IOC_VERSION:
		return KBENCH_ABI_VERSION;
	case KBENCH_IOC_PROBES:
		return count_probes();
	case KBENCH_IOC_RUN:
		return run_in_turn(argument);
	default:
		return -ENOTTY;
	}
}

static const struct proc_ops control_ops = {
	.proc_open = control_open,
	.proc_release = control_release,
	.proc_ioctl = control_ioctl,
#ifdef CONFIG_COMPAT
	.proc_compat_ioctl = compat_ptr_ioctl,
#endif
};

static int __init kbench_init(void)
{
	int error = probe_register();

	if (error)
		return error;
	control = proc_create(KBENCH_PROC_NAME, 0600, NULL, &control_ops);
	if (control)
		return 0;
	probe_unregister();
	return -ENOMEM;
}

static void __exit kbench_exit(void)
{
	proc_remove(control);
	probe_unregister();
}

module_init(kbench_init);
module_exit(kbench_exit);
MODULE_DESCRIPTION("Timed loops for measuring the cost of an LTTng kernel tracepoint");
MODULE_LICENSE("GPL");
