"""The rules that hold on every cloud. They refuse what cannot work, and warn of what may not."""
