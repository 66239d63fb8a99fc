//! NVIDIA's instructions that its compiler of OpenCL C refuses.
//!
//! That compiler aims at what all later GPUs will have too. But a program's binary is PTX, which is text, and the
//! driver also takes PTX that names one GPU, such as `sm_90a`. So a kernel writes the lines that need it as comments
//! that start with that name, and they are turned on here.

use std::ffi::CString;

use ocl_core::DeviceId;

use crate::error::Result;
use crate::objects::{Context, Program};

/// Builds the program again, for the `target`.
#[inline]
pub(super) fn retargeted(
    built: &Program,
    context: &Context,
    device: DeviceId,
    target: &str,
) -> Result<Program> {
    // Only the device that it was built for has one.
    let binary = built.as_core().binaries()?.concat();
    let Some(text) = rewritten(&String::from_utf8_lossy(&binary), target) else {
        let problem = format!("the driver's binary is not PTX that can be aimed at {target}");
        return Err(ocl_core::Error::Unsupported(problem).into());
    };
    Program::with_binary(context, &[device.into()], &[text.as_bytes()], &CString::default())
}

/// Without its comments the kernel would still build, and be wrong. So they must be there.
fn rewritten(ptx: &str, target: &str) -> Option<String> {
    let (marker, general) = (format!("//{target} "), target.trim_end_matches('a'));
    let (before, after) = ptx.split_once(&format!(".target {general}"))?;
    let after = Some(after.trim_start_matches('a')).filter(|rest| rest.contains(&marker))?;
    Some(format!("{before}.target {target}{}", after.replace(&marker, "")))
}

#[cfg(test)]
mod tests {
    use super::rewritten;

    #[test]
    fn marked_lines_are_turned_on_or_the_text_is_refused() {
        let ptx = ".target sm_90, texmode_independent\n\t//sm_90a wgmma.fence;\n// other\n";
        let expected = ".target sm_90a, texmode_independent\n\twgmma.fence;\n// other\n";
        assert_eq!(rewritten(ptx, "sm_90a").as_deref(), Some(expected));
        assert_eq!(rewritten(&ptx.replace("sm_90,", "sm_80,"), "sm_90a"), None);
        assert_eq!(rewritten(".target sm_90\nret;\n", "sm_90a"), None);
    }
}
