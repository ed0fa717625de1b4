"""What every layer needs: checks of arguments, arrays, threads and safe writing."""
