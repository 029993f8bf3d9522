@echo off
rem The command line on Windows. A shell waits for this file, as it would not for the app itself.
rem Without the two dashes, Electron refuses whatever follows a word like gpu:0.
"%~dp0..\..\Hemline.exe" -- %*
exit /b %errorlevel%
