#include "runtime/os/windows/security.h"

#include "runtime/os/sync.h"

#include <stdalign.h>

static struct {
    TOKEN_USER token;
    BYTE room[SECURITY_MAX_SID_SIZE];
} user;

static SECURITY_ATTRIBUTES attributes = {.nLength = sizeof attributes};

/* The list is protected, or it would inherit from a parent such as C:\, where anyone may write. */
static void describe_user(void)
{
    static SECURITY_DESCRIPTOR descriptor;
    static alignas(ACL) BYTE room[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
    ACL *list = (ACL *)room;
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return;
    if (GetTokenInformation(token, TokenUser, &user, sizeof user, &size) &&
        InitializeAcl(list, sizeof room, ACL_REVISION) &&
        AddAccessAllowedAceEx(list, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                              FILE_ALL_ACCESS, user.token.User.Sid) &&
        InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorDacl(&descriptor, TRUE, list, FALSE) &&
        SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED))
        attributes.lpSecurityDescriptor = &descriptor;
    CloseHandle(token);
}

SECURITY_ATTRIBUTES *weft_private_attributes(void)
{
    static struct weft_once once;
    weft_once(&once, describe_user);
    return attributes.lpSecurityDescriptor ? &attributes : NULL;
}

/* Administrators own what an elevated process makes. An owner is checked apart from the list. */
static bool is_trusted(PSID who)
{
    return EqualSid(who, user.token.User.Sid) || IsWellKnownSid(who, WinLocalSystemSid) ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

static bool lets_others_write(ACL *list)
{
    const ACCESS_MASK writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC |
                                WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    ACCESS_ALLOWED_ACE *entry;
    for (DWORD i = 0; GetAce(list, i, (void **)&entry); i++)
        if (entry->Header.AceType != ACCESS_DENIED_ACE_TYPE &&
            !(entry->Header.AceFlags & INHERIT_ONLY_ACE) && entry->Mask & writing &&
            (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&entry->SidStart)))
            return true;
    return false;
}

bool weft_is_private(HANDLE file)
{
    alignas(SECURITY_DESCRIPTOR) BYTE descriptor[4096];
    DWORD size;
    PSID owner;
    ACL *list;
    BOOL has_list, is_default;
    return weft_private_attributes() &&
           GetKernelObjectSecurity(file, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                   descriptor, sizeof descriptor, &size) &&
           GetSecurityDescriptorOwner(descriptor, &owner, &is_default) && owner &&
           is_trusted(owner) &&
           GetSecurityDescriptorDacl(descriptor, &has_list, &list, &is_default) && has_list &&
           list && !lets_others_write(list);
}
