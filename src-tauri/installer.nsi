; The Windows installer: for one user, and without stopping any host.
; Tauri's bundler fills in the braces. With makensis alone, give each of these with -D.
!define /ifndef VERSION "{{version}}"
!define /ifndef APP "{{main_binary_path}}"
!define /ifndef ICON "{{installer_icon}}"
!define /ifndef OUTPUT "{{out_file}}"
!define /ifndef SIGN "{{uninstaller_sign_cmd}}"
!define /ifndef ID "{{bundle_id}}"
!searchreplace BUILT "${APP}" "mcp-router-tray.exe" ""

!define NAME "MCP Router"
!define WINDOWS "Software\Microsoft\Windows\CurrentVersion"
!define ENTRY "${WINDOWS}\Uninstall\${NAME}"
!define NOTICES "Software\Classes\AppUserModelId\${ID}"
!define WEBVIEW "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\${NAME}"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
!if "${SIGN}" != ""
  !uninstfinalize '${SIGN}'
!endif

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\mcp-router-tray.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Your hosts will lose the servers that are behind ${NAME}. \
  To put them back, first run: mcp-router disconnect --all --put-back"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var AppWasRunning

; A running program cannot be deleted or overwritten, but it can be moved, and goes on running.
!macro Remove file aside
  Delete "$INSTDIR\${file}"
  ${If} ${FileExists} "$INSTDIR\${file}"
    StrCpy $0 0
    ${DoWhile} ${FileExists} "${aside}\mcp-router-$0.old"
      IntOp $0 $0 + 1
    ${Loop}
    Rename "$INSTDIR\${file}" "${aside}\mcp-router-$0.old"
  ${EndIf}
!macroend

!macro RemovePrograms aside
  Delete "$INSTDIR\mcp-router-*.old"
  Delete "$INSTDIR\mcp-router-tray.exe"
  ${If} ${FileExists} "$INSTDIR\mcp-router-tray.exe"
    ; Its servers end with it, and the hosts carry on with another engine.
    nsExec::Exec '"$SYSDIR\taskkill.exe" /F /IM mcp-router-tray.exe'
    Pop $0
    StrCpy $AppWasRunning yes
  ${EndIf}
  !insertmacro Remove mcp-router-tray.exe "${aside}"
  !insertmacro Remove mcp-router.exe "${aside}"
  !insertmacro Remove WebView2Loader.dll "${aside}"
!macroend

Section
  SetOutPath $INSTDIR
  !insertmacro RemovePrograms $INSTDIR
  File "${APP}"
  File "${BUILT}mcp-router.exe"
  ; Only MinGW's builds need it.
  !if /FileExists "${BUILT}WebView2Loader.dll"
    File "${BUILT}WebView2Loader.dll"
  !endif
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\mcp-router-tray.exe"

  WriteRegStr HKCU "${NOTICES}" DisplayName "${NAME}"
  WriteRegStr HKCU "${ENTRY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\mcp-router-tray.exe"
  WriteRegStr HKCU "${ENTRY}" Publisher "${NAME}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

  ReadRegStr $0 HKLM "Software\WOW6432Node\${WEBVIEW}" pv
  ReadRegStr $1 HKCU "Software\${WEBVIEW}" pv
  ${If} "$0$1" == ""
  ${AndIf} ${Cmd} `MessageBox MB_YESNO "The window needs Microsoft's WebView2. Open its download page?" /SD IDNO IDYES`
    ExecShell open "https://developer.microsoft.com/microsoft-edge/webview2/consumer/"
  ${EndIf}

  ${If} $AppWasRunning == yes
    Exec '"$INSTDIR\mcp-router-tray.exe" --hidden'
  ${EndIf}
SectionEnd

; router.json, the history and the secrets stay.
Section Uninstall
  !insertmacro RemovePrograms $TEMP
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegValue HKCU "${WINDOWS}\Run" mcp-router
  DeleteRegKey HKCU "${NOTICES}"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
