"""Files and pipes as bytes: containers, encodings and temporary storage."""
