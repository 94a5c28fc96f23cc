"""Facts about hardware, images and names that hold on every cloud."""
