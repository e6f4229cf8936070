/*
 * Cylinders, heads and sectors for an image, such that DOS finds the geometry that the disk was
 * partitioned and formatted with.
 *
 * A drive has at most 16 heads. A BIOS shows DOS more only for a drive that is large
 * enough to need them, so a small disk that was made with more claims to be that large.
 */
#pragma once

#include "media/disk.h"
#include "media/image.h"

/*
 * Refuses an image that is shorter than its partition table or its file system says. A floppy's may
 * lack its unused end, and its capacity is then that of the whole floppy.
 */
bool geometry_find(const Image *image, const DiskOptions *options, DiskGeometry *geometry, Log *log,
                   Error *error);
