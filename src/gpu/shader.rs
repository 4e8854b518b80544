//! WGSL sources compiled into the binary, and the compute pipelines made from them.

use glam::UVec2;

use super::Gpu;

/// One WGSL module, and the Rust structs that must match its own.
pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
    pub layouts: &'static [Layout],
}

/// Where Rust puts a struct's fields. A test compares this with where naga puts them.
pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub offsets: &'static [(&'static str, usize)],
}

/// A resource's number in group 0. They are in [`super::wgsl`].
#[derive(Clone, Copy)]
pub struct Binding(pub(super) u32);

/// Declares a struct that has a twin of the same name in WGSL, with its `LAYOUT`.
macro_rules! shared_struct {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($field_vis:vis $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name { $($field_vis $field: $type,)+ }

        impl $name {
            pub const LAYOUT: $crate::gpu::Layout = $crate::gpu::Layout {
                name: stringify!($name),
                size: size_of::<Self>(),
                offsets: &[$((stringify!($field), std::mem::offset_of!(Self, $field))),+],
            };
        }
    };
}
pub(crate) use shared_struct;

impl Gpu {
    pub fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(shader.name),
            source: wgpu::ShaderSource::Wgsl(shader.source.into()),
        };
        self.device.create_shader_module(descriptor)
    }

    pub fn bind_group(
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        resources: &[(Binding, wgpu::BindingResource)],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .iter()
            .map(|(binding, resource)| wgpu::BindGroupEntry {
                binding: binding.0,
                resource: resource.clone(),
            })
            .collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

#[derive(Clone)]
pub struct Kernel {
    device: wgpu::Device,
    pipeline: wgpu::ComputePipeline,
}

impl Kernel {
    pub(super) fn new(device: &wgpu::Device, pipeline: &wgpu::ComputePipeline) -> Self {
        Self { device: device.clone(), pipeline: pipeline.clone() }
    }

    pub fn bind(&self, resources: &[(Binding, wgpu::BindingResource)]) -> BoundKernel {
        let group = Gpu::bind_group(&self.device, &self.pipeline.get_bind_group_layout(0), resources);
        BoundKernel { pipeline: self.pipeline.clone(), group }
    }
}

/// A kernel with its resources, ready to dispatch.
pub struct BoundKernel {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl BoundKernel {
    /// The `@workgroup_size` of every kernel that takes no [`super::Shape`].
    pub const WORKGROUP: UVec2 = UVec2::new(16, 2);

    /// The workgroups of such a kernel that hold at least `threads`.
    pub fn workgroups_for(threads: UVec2) -> UVec2 {
        (threads + Self::WORKGROUP - 1) / Self::WORKGROUP
    }

    /// Runs at least `threads` invocations of such a kernel.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, threads: UVec2) {
        self.dispatch_workgroups(pass, Self::workgroups_for(threads));
    }

    pub fn dispatch_workgroups(&self, pass: &mut wgpu::ComputePass, workgroups: UVec2) {
        self.select(pass);
        pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
    }

    /// Runs as many workgroups as an earlier dispatch wrote at the byte `offset` of `counts`.
    pub fn dispatch_indirect(&self, pass: &mut wgpu::ComputePass, counts: &wgpu::Buffer, offset: u64) {
        self.select(pass);
        pass.dispatch_workgroups_indirect(counts, offset);
    }

    fn select(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }
}
