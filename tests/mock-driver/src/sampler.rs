//! Samplers.

use crate::context::Context;
use crate::prelude::*;

pub(crate) struct Sampler {
    normalized: u32,
    addressing: u32,
    filter: u32,
    properties: Vec<u64>,
}
object!(Sampler, "sampler", INVALID_SAMPLER);

entry_points! {
    since 1, 0 {
        create fn clCreateSampler(
            cl, context: Handle, normalized: u32, addressing: u32, filter: u32,
        ) {
            cl.get::<Context>(context)?;
            let sampler = Sampler { normalized, addressing, filter, properties: Vec::new() };
            Ok(cl.create(sampler, &[context]))
        }

        status fn clRetainSampler(cl, sampler: Handle) {
            cl.retain::<Sampler>(sampler)
        }

        status fn clReleaseSampler(cl, sampler: Handle) {
            cl.release::<Sampler>(sampler)
        }

        info fn clGetSamplerInfo(cl, sampler: Handle, param: u32) {
            let version = cl.version_of(sampler);
            let it = cl.get::<Sampler>(sampler)?;
            Ok(match param {
                SAMPLER_REFERENCE_COUNT => cl.references(sampler),
                SAMPLER_CONTEXT => cl.context_of(sampler).into(),
                SAMPLER_NORMALIZED_COORDS => it.normalized.into(),
                SAMPLER_ADDRESSING_MODE => it.addressing.into(),
                SAMPLER_FILTER_MODE => it.filter.into(),
                SAMPLER_PROPERTIES if version >= (3, 0) => Info::list(it.properties.clone()),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 2, 0 {
        create fn clCreateSamplerWithProperties(cl, context: Handle, properties: Properties) {
            cl.get::<Context>(context)?;
            let get = |key, default| properties.get(key).map_or(default, |value| value as u32);
            let sampler = Sampler {
                normalized: get(SAMPLER_NORMALIZED_COORDS, 1),
                addressing: get(SAMPLER_ADDRESSING_MODE, ADDRESS_CLAMP),
                filter: get(SAMPLER_FILTER_MODE, FILTER_NEAREST),
                properties: properties.words(),
            };
            Ok(cl.create(sampler, &[context]))
        }
    }
}
