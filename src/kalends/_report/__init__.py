"""The report, one HTML file that works offline. Its front end, in web/, is the workbench's too."""
