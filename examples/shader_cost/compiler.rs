//! Compiles a kernel with Mesa's AMD driver, which needs no card when `RADV_FORCE_FAMILY` names one.
//!
//! wgpu cannot open such a device, so this takes the same way by hand: naga, and then Vulkan.

use std::collections::HashMap;

use anyhow::{Context, Result};
use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use simdeck::internals::gpu::Variant;

const AMD_VENDOR_ID: u32 = 0x1002;

/// What the driver says of one kernel.
pub struct Compiled {
    pub vgprs: u64,
    /// Vector and scalar registers that went to memory.
    pub spills: u64,
    pub waves_per_simd: u64,
    pub wave_size: u32,
    pub instructions: u64,
    pub assembly: String,
}

/// Its Vulkan objects live until the process ends.
pub struct Compiler {
    pub card: String,
    device: ash::Device,
    executables: executables::Device,
    _library: ash::Entry,
}

impl Compiler {
    pub fn new() -> Result<Self> {
        // SAFETY: each call gets handles from the one before, and structs that outlive it.
        unsafe {
            let library = ash::Entry::load().context("cannot load Vulkan")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance = library
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let (card, properties) = (instance.enumerate_physical_devices().unwrap_or_default().into_iter())
                .map(|card| (card, instance.get_physical_device_properties(card)))
                .find(|(_, properties)| properties.vendor_id == AMD_VENDOR_ID)
                .context("Mesa's AMD driver offers no device; run this through scripts/shader-cost")?;

            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [executables::NAME.as_ptr()];
            let mut reporting = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                .pipeline_executable_info(true);
            let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
            let request = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features)
                .push_next(&mut reporting);
            let device = instance.create_device(card, &request, None)?;
            Ok(Self {
                card: properties.device_name_as_c_str()?.to_string_lossy().into(),
                executables: executables::Device::new(&instance, &device),
                device,
                _library: library,
            })
        }
    }

    pub fn compile(&self, variant: &Variant) -> Result<Compiled> {
        let module = naga::front::wgsl::parse_str(variant.shader.source)?;
        let pipeline = self.pipeline(&spirv(&module, variant)?, &bindings(&module))?;
        let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        let statistics = self.statistics(&executable)?;
        let statistic = |name: &str| {
            statistics.get(name).copied().with_context(|| format!("the driver does not report `{name}`"))
        };
        let whole_pipeline = vk::PipelineInfoKHR::default().pipeline(pipeline);
        // SAFETY: the pipeline is this device's.
        let stages = unsafe { self.executables.get_pipeline_executable_properties(&whole_pipeline)? };
        Ok(Compiled {
            vgprs: statistic("VGPRs")?,
            spills: statistic("Spilled VGPRs")?
                + statistic("Spilled SGPRs")?
                + statistic("Scratch size")? / 4,
            waves_per_simd: statistic("Subgroups per SIMD")?,
            wave_size: stages.first().context("the driver reports no stage")?.subgroup_size,
            instructions: statistic("Instructions")?,
            assembly: self.assembly(&executable)?,
        })
    }

    fn pipeline(&self, code: &[u32], bindings: &[vk::DescriptorSetLayoutBinding]) -> Result<vk::Pipeline> {
        let reports = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        let device = &self.device;
        // SAFETY: naga has validated the code, and the layout comes from the same module.
        unsafe {
            let module =
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            let sets = [device.create_descriptor_set_layout(&set, None)?];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let request = vk::ComputePipelineCreateInfo::default()
                .flags(reports)
                .stage(stage)
                .layout(device.create_pipeline_layout(&layout, None)?);
            let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[request], None);
            Ok(pipelines.map_err(|(_, error)| error)?[0])
        }
    }

    fn statistics(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<HashMap<String, u64>> {
        let mut by_name = HashMap::new();
        // SAFETY: the pipeline captured statistics, and a value is read only in the format that it declares.
        unsafe {
            for statistic in self.executables.get_pipeline_executable_statistics(executable)? {
                if statistic.format == vk::PipelineExecutableStatisticFormatKHR::UINT64 {
                    by_name.insert(statistic.name_as_c_str()?.to_string_lossy().into(), statistic.value.u64);
                }
            }
        }
        Ok(by_name)
    }

    fn assembly(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<String> {
        // SAFETY: the first call gives the texts' sizes, and the second fills a buffer of the size given.
        unsafe {
            let mut texts = self.executables.get_pipeline_executable_internal_representations(executable)?;
            let wanted = (texts.iter_mut())
                .find(|text| text.name_as_c_str() == Ok(c"Assembly"))
                .context("the driver gives no assembly")?;
            let mut bytes = vec![0u8; wanted.data_size];
            wanted.p_data = bytes.as_mut_ptr().cast();
            let fill = self.executables.fp().get_pipeline_executable_internal_representations_khr;
            fill(self.device.handle(), executable, &mut (texts.len() as u32), texts.as_mut_ptr()).result()?;
            Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').into())
        }
    }
}

/// With the checks that wgpu asks of naga on a card with robust access, which include bounded loops.
fn spirv(module: &naga::Module, variant: &Variant) -> Result<Vec<u32>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module)?;
    let constants = variant.constants.iter().map(|(name, value)| (name.to_string(), *value)).collect();
    let entry_point = Some((naga::ShaderStage::Compute, "main"));
    let (module, info) = pipeline_constants::process_overrides(module, &info, entry_point, &constants)?;
    let options = spv::Options {
        lang_version: (1, 3),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        force_loop_bounding: true,
        fake_missing_bindings: true,
        ..Default::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

fn bindings(module: &naga::Module) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let mut bindings = Vec::new();
    for (_, variable) in module.global_variables.iter() {
        let Some(place) = variable.binding else { continue };
        let kind = match (variable.space, &module.types[variable.ty].inner) {
            (naga::AddressSpace::Uniform, _) => vk::DescriptorType::UNIFORM_BUFFER,
            (naga::AddressSpace::Storage { .. }, _) => vk::DescriptorType::STORAGE_BUFFER,
            (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }) => {
                vk::DescriptorType::STORAGE_IMAGE
            }
            _ => vk::DescriptorType::SAMPLED_IMAGE,
        };
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(place.binding)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE);
        bindings.push(binding);
    }
    bindings
}
