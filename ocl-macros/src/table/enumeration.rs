//! C enumerations and error codes: `pub enum Name { rows }`.

use super::{File, Table};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Result;
use syn::parse::ParseStream;

pub(super) fn expand(file: &mut File, mut table: Table, input: ParseStream) -> Result<()> {
    file.rows(&mut table, input)?;
    for row in &table.rows {
        row.refuse(row.method.is_some() || row.answer.is_some(), "expected `Name = C_NAME;`")?;
    }
    define(file, &table);
    let (name, encoding) =
        (&table.name, format_ident!("{}", table.repr.to_string().to_uppercase()));
    file.items.extend(quote! {
        impl crate::tables::Encoded for #name {
            const ENCODING: crate::tables::Encoding = crate::tables::Encoding::#encoding;

            #[inline]
            fn from_value(value: i64) -> Option<Self> { ::num_traits::FromPrimitive::from_i64(value) }
        }
    });
    Ok(())
}

/// The fieldless enum of a table.
pub(super) fn define(file: &mut File, table: &Table) {
    let Table { name, repr, rows, attrs } = table;
    let [mut variants, mut patterns, mut all, mut indices] = [(); 4].map(|()| TokenStream::new());
    for (index, row) in rows.iter().enumerate() {
        let (docs, variant, mut value) = (row.searchable_docs(), &row.name, row.value());
        if attrs.derive.is_some() {
            // The derive matches a number against what precedes `as`, in the type of that constant.
            patterns.extend(quote!(const #variant: i64 = #value as i64;));
            let pattern = format_ident!("{name}Values");
            value = quote!(#pattern::#variant);
        }
        variants.extend(quote_spanned!(variant.span()=> #docs #variant = #value as #repr,));
        all.extend(quote!(#name::#variant,));
        indices.extend(quote!(#name::#variant => #index,));
    }
    let conversions = match attrs.derive {
        Some(_) => {
            let values = format_ident!("{name}Values");
            quote! {
                enum #values {}

                #[allow(non_upper_case_globals, clippy::unnecessary_cast)]
                impl #values { #patterns }
            }
        }
        None => quote!(crate::tables::conversions!(#name);),
    };
    let (docs, derive) =
        (format!("{}\n See [an example](crate#constants).", attrs.docs), &attrs.derive);
    let declaration = quote_spanned!(name.span()=> pub enum #name { #variants });
    file.enums.push(name.clone());
    file.items.extend(quote! {
        #[doc = #docs]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, #derive)]
        #[repr(#repr)]
        #[non_exhaustive]
        #[allow(non_camel_case_types, clippy::unnecessary_cast)]
        #declaration

        #conversions

        impl #name {
            /// Every variant, those of extensions included.
            pub const ALL: &'static [Self] = &[#all];

            /// The name of the constant in C.
            #[inline]
            pub const fn c_name(self) -> &'static str {
                self.row().c_name
            }

            #[inline]
            pub(crate) const fn row(self) -> &'static crate::tables::Row {
                &Self::TABLE.rows[match self { #indices }]
            }
        }

        impl ::std::fmt::Display for #name {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Debug::fmt(self, f)
            }
        }
    });
}
