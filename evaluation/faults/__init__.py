"""What kills, full disks, damaged caches and two runs at once leave behind."""
